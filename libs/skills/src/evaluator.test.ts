import { edit, missing, ok, refused, Repository, runner, task } from '../../../test/skills/tasks';
import { skillProposer } from './proposer';

const { text, stumbles, knows, disproves } = runner;
const learned = (who = {}) => new Repository().run(stumbles, who, 3);

describe('evidence by environment', () => {
  it('serves a fact where it was confirmed, and not in an environment that has no evidence', () => {
    const repository = learned({ environment: 'linux' });
    expect(repository.served({ environment: 'linux' })).toEqual([text]);
    expect(repository.served({ environment: 'macos' })).toEqual([]);
    expect(repository.served()).toEqual([text]);
  });

  it('serves everywhere what two environments confirm, until one contradicts it', () => {
    const repository = learned({ environment: 'linux' }).run(stumbles, { environment: 'macos' });
    expect(repository.served({ environment: 'windows' })).toEqual([text]);
    repository.run(disproves, { environment: 'windows' });
    const served = ['linux', 'macos', 'windows', 'bsd', undefined].map((environment) =>
      repository.served({ environment }),
    );
    expect(served).toEqual([[text], [text], [], [], []]);
  });

  it('does not let one broken machine withdraw a fact where others have confirmed it', () => {
    const repository = learned({ environment: 'linux' }).run(stumbles, { actor: 'ann', environment: 'macos' });
    repository.run(disproves, { actor: 'bo', environment: 'macos' }, 2);
    expect(repository.served({ environment: 'macos' })).toEqual([text]);
    expect(repository.run(disproves, { actor: 'cy', environment: 'macos' }).served({ environment: 'macos' })).toEqual(
      [],
    );
  });

  it('takes two untrusted tasks to withdraw from a new environment what two others confirm', () => {
    const repository = learned({ environment: 'linux' }).run(stumbles, { environment: 'macos' });
    const contradict = () =>
      repository.run(disproves, { actor: 'bo', environment: 'bsd' }).served({ environment: 'bsd' });
    expect([contradict(), contradict()]).toEqual([[text], []]);
  });

  it('reports a fact that holds in one environment by the evidence there', () => {
    const repository = learned({ environment: 'linux' }).run(disproves, { environment: 'macos' }, 20);
    expect(repository.skill(text)).toMatchObject({
      status: 'active',
      onlyIn: ['linux'],
      contradictions: 0,
      needRate: 1,
    });
  });

  it('pools environments that each have too little evidence of their own', () => {
    const repository = new Repository();
    for (const name of ['ann', 'bo', 'cy']) repository.run(stumbles, { actor: name, environment: `${name}'s laptop` });
    expect(repository.served({ environment: "ann's laptop" })).toEqual([text]);
  });

  it('shares a fact among agents, but not with one for which it is false on the same machines', () => {
    const repository = learned({ agent: 'codex' });
    expect(repository.served({ agent: 'gemini' })).toEqual([text]);
    repository.run(disproves, { agent: 'gemini' }, 5);
    expect([repository.served({ agent: 'gemini' }), repository.served({ agent: 'codex' })]).toEqual([[], [text]]);
  });

  it("keeps a harness's rule to that agent, in every environment", () => {
    const repository = new Repository().run(
      [refused('Give only one command in each reply.')],
      { environment: 'linux' },
      3,
    );
    expect(repository.served({ environment: 'macos' })).toEqual([expect.stringContaining('only one command')]);
    expect(repository.served({ agent: 'codex' })).toEqual([]);
  });
});

describe('the default lifecycle', () => {
  it('retires a fact after three contradictions in a row, and brings it back on new evidence', () => {
    const repository = learned().run(disproves, {}, 2).run(stumbles).run(disproves, {}, 2);
    expect(repository.served()).toEqual([text]);
    expect(repository.run(disproves).served()).toEqual([]);
    expect(repository.run(disproves, {}, 50).run(stumbles, {}, 2).served()).toEqual([]);
    expect(repository.run(stumbles).served()).toEqual([text]);
    expect(repository.memory.reasons.filter((each) => JSON.stringify(each).includes(text))).toHaveLength(3);
  });

  it('wants two actors for that where there are several', () => {
    const repository = learned().run(disproves, { actor: 'ann' }, 6);
    expect(repository.served()).toEqual([text]);
    expect(repository.run(disproves, { actor: 'bo' }).served()).toEqual([]);
  });

  it('lets one actor retire it once the others have gone', () => {
    expect(learned().run(disproves, { actor: 'ann' }, 10).served()).toEqual([]);
  });

  it('does not let tasks that follow the advice break a streak of contradictions', () => {
    const repository = learned();
    for (let round = 0; round < 3; round++) repository.run(knows, {}, 5).run(disproves);
    expect(repository.skill(text).status).toBe('retired');
  });

  it('drops advice that stops working, and keeps the part that is still true', () => {
    const repository = learned().run([missing('bin/check src')], {}, 3);
    expect(repository.served()).toEqual(['`jest` is not installed here.']);
  });

  it('is not contradicted by a task that installed the tool itself', () => {
    const repository = learned().run([ok('npm install -g jest'), ...disproves], {}, 5);
    expect(repository.skill(text)).toMatchObject({ status: 'active', contradictions: 0 });
  });

  it('measures need only on tasks that were not given the fact', () => {
    const repository = learned();
    repository.run(knows, { given: [repository.skill(text).id] }, 100);
    expect(repository.skill(text)).toMatchObject({ status: 'active', needRate: 1 });
    expect(repository.run(knows, {}, 30).skill(text).status).toBe('unneeded');
  });

  it('learns from 5 runs that all edit one file, and from 3 that share only a changelog', () => {
    const same = new Repository().run(stumbles, { edits: ['app.js'] }, 4);
    expect([same.served(), same.run(stumbles, { edits: ['app.js'] }).served()]).toEqual([[], [text]]);
    const changelog = new Repository();
    for (const file of ['a.js', 'b.js', 'c.js']) changelog.run(stumbles, { edits: ['CHANGES', file] });
    expect(changelog.served()).toEqual([text]);
  });

  it('counts a conversation once, however many others are open', () => {
    const repository = new Repository();
    for (const prompt of [0, 1])
      for (let index = 0; index < 40; index++) repository.run(stumbles, { conversation: `open-${index}`, prompt });
    expect(repository.skill(text).confirmations).toBe(40);
  });

  it('counts a conversation once', () => {
    const repository = new Repository().run(stumbles);
    for (let prompt = 0; prompt < 10; prompt++) repository.run(stumbles, { conversation: 'long', prompt });
    expect(repository.skill(text)).toMatchObject({ status: 'candidate', confirmations: 2 });
  });
});

describe('late history', () => {
  it('confirms a fact', () => {
    expect(
      new Repository()
        .run([ok('ls')], {}, 9)
        .run(stumbles, { late: true }, 3)
        .served(),
    ).toEqual([text]);
  });

  it.each(['default', 'paper'] as const)('neither contradicts a fact nor ages its evidence (%s)', (preset) => {
    const repository = new Repository(preset).run(stumbles, {}, 3);
    const before = repository.skill(text);
    expect(repository.run(disproves, { late: true }, 10).run(knows, { late: true }, 50).skill(text)).toEqual(before);
  });

  it('does not bring back what live tasks retired, or show to be false', () => {
    expect(learned().run(disproves, {}, 3).run(stumbles, { late: true }, 10).served()).toEqual([]);
    expect(new Repository().run(disproves, {}, 3).run(stumbles, { late: true }, 10).served()).toEqual([]);
  });
});

describe('a correction', () => {
  const correct = (repository: Repository, from: ReturnType<typeof task>, digest: ReturnType<typeof task>) =>
    repository.memory.add({ type: 'task-corrected', digest, before: { steps: from.steps } });

  it('counts the steps that arrived late', () => {
    const partial = task([missing('jest src')], { conversation: 'cut' });
    const repository = new Repository().run(stumbles, {}, 2).close(partial);
    correct(repository, partial, task(stumbles, { conversation: 'cut' }));
    expect(repository.skill(text)).toMatchObject({ status: 'active', confirmations: 3, needRate: 1 });
  });

  it('counts nothing twice, however long ago the task closed', () => {
    const first = task(stumbles, { conversation: 'old' });
    const repository = new Repository().close(first).run(stumbles, {}, 40);
    const before = repository.skill(text);
    correct(repository, first, task([...stumbles, edit('more.js')], { conversation: 'old' }));
    expect(repository.skill(text)).toEqual(before);
  });
});

describe("people's decisions", () => {
  it('never brings back a forgotten fact, nor a variant of it, and withdraws it', () => {
    const repository = learned().decide('forget', text).decide('pin', text).run(stumbles, {}, 10);
    repository.run([missing('jest src'), ok('yarn test src')], {}, 10);
    expect(repository.served()).toEqual([]);
    expect(repository.policy().forgottenSkills).toContain(repository.skill(text).id);
  });

  it('serves a pinned fact whatever the evidence, until it is unpinned', () => {
    const repository = learned({ environment: 'linux' })
      .decide('pin', text)
      .run(disproves, { environment: 'linux' }, 5);
    expect(repository.served({ environment: 'macos' })).toEqual([text]);
    expect(repository.decide('unpin', text).served({ environment: 'linux' })).toEqual([]);
  });

  it('applies an approval to a fact that a rebuild finds only later', () => {
    const repository = new Repository();
    repository.memory.add({ type: 'skill-decided', skill: learned().skill(text).id, decision: 'approve' });
    expect(repository.run(stumbles, { actor: 'ann' }, 3).served()).toEqual([text]);
  });
});

describe('bounds', () => {
  it('keeps the skills worth most under the token cap', () => {
    const repository = new Repository('default', { tokenCap: 25 });
    for (const [name, times] of [
      ['rare', 3],
      ['common', 9],
      ['usual', 6],
    ] as const)
      repository.run([missing(name)], {}, times);
    expect(
      repository
        .served()
        .map((each) => each.split('`')[1])
        .sort(),
    ).toEqual(['common', 'usual']);
  });

  it('keeps its state small and its served facts under a flood of facts, environments and agents', () => {
    const repository = learned({ environment: 'linux' });
    const sizes = [0, 1].map((round) => {
      for (let at = round * 400; at < (round + 1) * 400; at++) {
        const who = { actor: 'flooder', environment: `machine-${at}`, agent: `agent-${at}` };
        repository.run([missing(`tool${at >> 1}`), ...knows], who);
      }
      return JSON.stringify([repository.state, repository.memory.state(skillProposer)]).length;
    });
    expect(sizes[1]).toBeLessThan(sizes[0]! * 1.05);
    expect(repository.served({ environment: 'linux' })).toEqual([text]);
  });

  it('treats names such as __proto__ as text', () => {
    const who = { environment: '__proto__', agent: 'constructor', conversation: undefined };
    expect(new Repository().run([missing('__proto__')], who, 3).served(who)).toEqual([
      expect.stringContaining('`__proto__`'),
    ]);
  });
});
