import { presetSettings } from '@economizer/policy/settings';
import { missing, ok, Repository, runner } from '../../../test/skills/tasks';

const { text, stumbles, knows, disproves } = runner;

/** Never contradicted by the tasks below, so that only the constant under test decides. */
const fact = (name: string, tasks = [1, 2]) => ({
  text: `Use \`${name}\`.`,
  tasks,
  detector: { scope: [], confirm: [{ name }], contradict: [{ name, outcome: 'missing' }], needed: [{ name }] },
});

describe("the paper's micro-skills", () => {
  it('has the constants that the paper gives', () => {
    expect(presetSettings('paper').skills).toMatchObject({
      proposeEvery: 5,
      confirmations: 3,
      minNeedRate: 0.4,
      decay: 0.8,
      contradictionWeight: 5,
    });
  });

  it('asks a model after every T = 5 tasks, and shows it the last 8', () => {
    const repository = new Repository('paper');
    const asked: [after: number, shown: number][] = [];
    for (let done = 1; done <= 16; done++) {
      const { question } = repository.run(knows);
      if (!question) continue;
      asked.push([done, (question.input as any).tasks.length]);
      repository.answer();
    }
    expect(asked).toEqual([
      [5, 5],
      [10, 8],
      [15, 8],
    ]);
  });

  it('takes at most 4 facts from an answer, each confirmed on 2 of the tasks that it cites', () => {
    const names = ['alpha', 'beta', 'gamma', 'delta', 'epsilon'];
    const repository = new Repository('paper').run(names.map(ok), {}, 5);
    repository.answer(fact('alpha', [1]), ...names.slice(1).map((name) => fact(name)), fact('alpha'));
    expect(repository.skills.map((each) => each.text).sort()).toEqual(['Use `beta`.', 'Use `delta`.', 'Use `gamma`.']);
  });

  it('serves a fact after n = 3 confirmations, not 2', () => {
    const repository = new Repository('paper').run(stumbles, {}, 2);
    expect(repository.served()).toEqual([]);
    expect(repository.run(stumbles).served()).toEqual([text]);
  });

  it('counts a confirmation only if its edits are disjoint from those of all counted ones', () => {
    const repository = new Repository('paper');
    for (const edits of [['a'], ['a', 'b'], ['b'], ['b', 'c'], ['a', 'd']]) repository.run(stumbles, { edits });
    expect(repository.served()).toEqual([]); // Counted so far: {a} and {b}.
    expect(repository.run(stumbles, { edits: ['c', 'd'] }).served()).toEqual([text]);
  });

  it('serves a fact at a need rate of ρ = 0.4, not below, and again when it rises', () => {
    const repository = new Repository('paper').run(stumbles, {}, 4).run(knows, {}, 6);
    expect(repository.skill(text)).toMatchObject({ needRate: 4 / 10, status: 'active' });
    expect(repository.run(knows).skill(text)).toMatchObject({ needRate: 4 / 11, status: 'unneeded' });
    expect(repository.served()).not.toContain(text);
    expect(repository.run(stumbles).skill(text)).toMatchObject({ needRate: 5 / 12, status: 'active' });
  });

  it('leaves tasks that do not exercise a fact out of its need rate', () => {
    const repository = new Repository('paper').run(stumbles, {}, 3).run([ok('git status')], {}, 20);
    expect(repository.skill(text)).toMatchObject({ needRate: 1, status: 'active' });
  });

  it('applies the need rate only once it rests on 4 tasks', () => {
    const repository = new Repository('paper', { minNeedRate: 0.9, confirmations: 2 }).run(stumbles, {}, 2).run(knows);
    expect(repository.skill(text)).toMatchObject({ needRate: 2 / 3, status: 'active' });
    expect(repository.run(stumbles).skill(text)).toMatchObject({ needRate: 3 / 4, status: 'unneeded' });
  });

  it('measures need also on tasks that were given the fact, so one that works stops looking needed', () => {
    const repository = new Repository('paper').run(stumbles, {}, 3);
    repository.run(knows, { given: [repository.skill(text).id] }, 5);
    expect(repository.skill(text)).toMatchObject({ needRate: 3 / 8, status: 'unneeded' });
  });

  it('decays support by γ = 0.8 a task, and weighs a contradiction as λ = 5 confirmations', () => {
    const repository = new Repository('paper').run(stumbles, {}, 3);
    expect(repository.skill(text).support).toBeCloseTo(2.44, 10); // 1 + 0.8 + 0.64
    expect(repository.run(knows).skill(text).support).toBeCloseTo(1.952, 10);
    expect(repository.run(disproves).skill(text).support).toBeCloseTo(-3.4384, 10); // 1.5616 − 5
  });

  it('retires a fact on one contradiction, since support never reaches 1 / (1 − γ) = 5', () => {
    const repository = new Repository('paper').run(stumbles, {}, 60);
    expect(repository.skill(text).support).toBeCloseTo(5 * (1 - 0.8 ** 60), 10);
    expect(repository.run(disproves).skill(text).status).toBe('retired');
    expect(repository.served()).toEqual([]);
  });

  it('retires a fact only once support is below zero', () => {
    const repository = new Repository('paper', { decay: 1 }).run(stumbles, {}, 10).run(disproves, {}, 2);
    expect(repository.skill(text)).toMatchObject({ support: 0, status: 'active' });
    expect(repository.run(disproves).skill(text).status).toBe('retired');
  });

  it('lets a contradiction win over a confirmation in the same task', () => {
    const repository = new Repository('paper').run(stumbles, {}, 3).run([...stumbles, ...disproves]);
    expect(repository.skill(text)).toMatchObject({ confirmations: 3, contradictions: 1, status: 'retired' });
  });

  it('keeps a retired fact out after more facts than it has room for', () => {
    const repository = new Repository('paper', { maxFacts: 2 }).run(stumbles, {}, 3).run(disproves);
    for (const name of ['alpha', 'beta', 'gamma']) repository.run([missing(name)], {}, 2);
    expect(repository.run(stumbles, {}, 20).served()).toEqual([]);
  });

  it('retires a fact for good, in every environment, also when a model words it anew', () => {
    const repository = new Repository('paper').run(stumbles, { environment: 'linux' }, 3);
    repository.run(disproves, { environment: 'macos' }).run(stumbles, { environment: 'linux' }, 41);
    repository.answer({ ...fact('bin/check'), text: 'Prefer `bin/check` to `jest`.' });
    expect(repository.served({ environment: 'linux' })).toEqual([]);
  });
});
