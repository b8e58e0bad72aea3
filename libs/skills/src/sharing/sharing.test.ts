import type { SharedSkillEvent, SkillSettings } from '@economizer/contracts/skills';
import type { CallEvent } from '@economizer/contracts/trace';
import { fails, missing, ok, refused, Repository, type Who } from '../../../../test/skills/tasks';
import { detectorEvaluator } from '../evaluator';
import { serveSkills } from '../serve';
import { adoptionOf, environmentGroup, poolSharedSkills } from './pool';

const python = [missing('python -m venv x'), ok('python3 -m venv x')];
const usePython3 = '`python` is not available here; use `python3` instead.';
const locale = [fails('go vet', 'go: bad locale'), ok('LANG=C go vet')];
const ci = { environment: 'ci' };

class Organisation {
  private readonly repositories = new Map<string, Repository>();
  private readonly decisions: SharedSkillEvent[] = [];

  repo(name: string, settings: Partial<SkillSettings> = {}) {
    if (!this.repositories.has(name)) this.repositories.set(name, new Repository('default', settings));
    return this.repositories.get(name)!;
  }

  run(names: string, calls: CallEvent[], who: Who = ci) {
    for (const name of names.split(' ')) this.repo(name).run(calls, who);
    return this;
  }

  shared(environment = 'ci') {
    const sections = [...this.repositories.values()].map(({ memory }) => memory.section(detectorEvaluator));
    const names = [...this.repositories.keys()].map((name) => `example.com/acme/${name}`);
    return new Map(poolSharedSkills(sections, names)).get(environmentGroup(environment)) ?? [];
  }

  decide(decision: SharedSkillEvent['decision'], environment = 'ci') {
    const { id: skill, topic } = this.shared()[0]!.fact;
    this.decisions.push({ type: 'shared-skill-decided', environment, skill, topic, decision });
    return this;
  }

  served(name = 'new', environment = 'ci') {
    const { memory, settings } = this.repo(name);
    const audience = { repo: name, agent: 'codex', mode: 'headless' as const, environment };
    const serving = { audience, settings, prior: this.shared(environment) };
    return serveSkills(memory.section(detectorEvaluator), serving, this.decisions).skills.map(({ text }) => text);
  }
}

const three = (calls: CallEvent[], who?: Who) => new Organisation().run('red green blue', calls, who);

describe('a fact about an environment', () => {
  it('is shared once three repositories show it there, and only there', () => {
    const organisation = new Organisation()
      .run('red red red green', python)
      .run('blue', python, { environment: 'mac' });
    expect(organisation.served()).toEqual([]);
    expect(organisation.run('blue', python).served()).toEqual([usePython3]);
    expect(organisation.served('new', 'mac')).toEqual([]);
  });

  it('waits for approval, in that environment, unless it is about a missing program', () => {
    const organisation = three(locale);
    expect(organisation.shared()).toMatchObject([{ holds: ['shared'] }]);
    expect(organisation.decide('approve', 'mac').served()).toEqual([]);
    expect(organisation.decide('approve').served()).toEqual([expect.stringContaining('`LANG=C`')]);
  });

  it("waits if it is one untrusted actor's, or could do harm", () => {
    const alone = three(python, { ...ci, actor: 'mal' });
    expect(alone.served()).toEqual([]);
    expect(alone.run('black', python, { ...ci, actor: 'bo' }).served()).toEqual([usePython3]);
    const installing = three([missing('ruff check'), ok('uvx ruff check')]);
    expect([installing.served(), installing.shared()[0]!.holds]).toEqual([[], ['installs']]);
  });

  it.each<[string, CallEvent[]]>([
    ['a folder', [fails('cargo test', 'error: could not find `Cargo.toml`'), ok('cd engine && cargo test')]],
    ['a script', [fails('./run.sh', 'bash: ./run.sh: Permission denied'), ok('bash ./run.sh')]],
    ['a target', [fails('npm test', 'Error: no stubs'), ok('make protos'), ok('npm test')]],
    ['a path', [fails('pytest', 'ImportError: app'), ok('PYTHONPATH=src/lib pytest')]],
    ['one of the repositories', [missing('green-cli')]],
    ["a harness's rule", [refused('File path must be absolute.')]],
  ])('is not shared if it names %s', (_, calls) => {
    expect(three(calls).run('red red', calls).repo('red').skills).not.toEqual([]);
    expect(three(calls).shared()).toEqual([]);
  });

  it("is shared without a remedy that is one repository's own", () => {
    expect(three([missing('jest'), ok('bin/check')]).served()).toEqual(['`jest` is not installed here.']);
  });

  it('is withdrawn from a repository that contradicts it, and from all unless three more confirm it', () => {
    const organisation = three(python);
    for (const { fact } of organisation.shared()) organisation.repo('odd').memory.add(adoptionOf(fact));
    expect(organisation.run('odd', [ok('python -m venv x')]).served()).toEqual([]);
    expect(organisation.run('black white grey', python).served()).toEqual([usePython3]);
    expect(organisation.served('odd')).toEqual([]);
  });

  it('is forgotten with its twin, by the organisation or by one repository', () => {
    expect(three(python).decide('forget').served()).toEqual([]);
    const organisation = three(python).run('pink', python);
    organisation.repo('pink').decide('forget', usePython3);
    expect([organisation.served('pink'), organisation.served()]).toEqual([[], [usePython3]]);
  });

  it('is kept from a repository that forgot it, also while only that veto is known', () => {
    const prior = three(python).shared();
    const section = { served: [], waiting: [], forgotten: [prior[0]!.fact.id] };
    const audience = { repo: 'new', agent: 'codex', mode: 'headless' as const, ...ci };
    const served = serveSkills(section, { audience, settings: new Repository().settings, prior });
    expect(served).toMatchObject({ skills: [], withheld: prior.map(({ fact }) => fact.id) });
  });

  it('stays forgotten by the organisation while no repository confirms it', () => {
    const { id: skill, topic } = three(python).shared()[0]!.fact;
    const forget = { type: 'shared-skill-decided', ...ci, skill, topic, decision: 'forget' } as const;
    const servedIn = (environment: string) => {
      const audience = { repo: 'new', agent: 'codex', mode: 'headless' as const, environment };
      return serveSkills(undefined, { audience, settings: new Repository().settings }, [forget]);
    };
    expect(servedIn('ci')).toEqual({ skills: [], forgottenSkills: [skill], withheld: [skill], omitted: [] });
    expect(servedIn('mac')).toEqual({ skills: [], forgottenSkills: [], withheld: [], omitted: [] });
  });

  it("respects a repository's settings", () => {
    const organisation = three(python);
    organisation.repo('strict', { requireApproval: true });
    organisation.repo('closed', { share: false });
    expect([organisation.served('strict'), organisation.served('closed')]).toEqual([[], []]);
    expect(organisation.decide('approve').served('strict')).toEqual([usePython3]);
    expect(organisation.run('closed', python).shared()[0]!.confirming).toHaveLength(3);
  });
});
