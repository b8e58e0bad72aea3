import { guardPolicySchema, paperLoopSettings } from '@economizer/contracts/loops';
import fc from 'fast-check';
import { edit, fails, rounds } from '../../../test/loops/calls';
import { learning, runOf } from '../../../test/loops/guards';
import { loopJudge } from './learner';

const successes = (turns: number[], header = {}) => turns.map((each) => runOf(each, true, header));
const corrected = (digest, change) => ({
  type: 'task-corrected' as const,
  digest: { ...digest, ...change },
  before: Object.fromEntries(Object.keys(change).map((key) => [key, digest[key]])),
});
const outcome = (success: boolean) => ({ outcome: { success, source: 'reported' } });

describe.each([
  ['paper', paperLoopSettings],
  ['default', {}],
])('the turn budget of the %s preset', (_, preset) => {
  const budget = (...runs) =>
    learning(preset)
      .learn(...runs)
      .serve().turnBudget;

  it.each([
    // Rank 0.9 × 4 = 3.6, so Q = 40 + 0.6 × 10 = 46.
    [[50, 10, 40, 20, 30], 57.5],
    // Rank 0.9 × 9 = 8.1, so Q = 9 + 0.1 × 91 = 18.1.
    [[1, 2, 3, 4, 5, 6, 7, 8, 9, 100], 22.625],
    // Rank 0.9 × 10 = 9 exactly, so Q = 12.
    [[7, 7, 7, 7, 7, 7, 7, 7, 7, 12, 900], 15],
  ])('is 1.25 times the 90th percentile of %j', (turns, expected) => {
    expect(budget(...successes(turns))).toBe(expected);
  });

  it('counts successful runs only, and needs five', () => {
    const four = [...successes([8, 8, 8, 8]), runOf(500, false), runOf(0)];
    expect(budget(...four)).toBeNull();
    expect(budget(...four, runOf(8))).toBe(10);
  });

  it('has its backstop at 2.5 budgets', () => {
    const { guard } = learning(preset)
      .learn(...successes([50, 10, 40, 20, 30]))
      .serve();
    expect(guardPolicySchema.parse(guard)).toMatchObject({ budget: 57.5, confidence: 0.7, window: 24 });
    expect(guard.backstop).toEqual({ turns: 143.75, calls: 20, edits: 4, errors: 6, repeatShare: 0.2 });
  });
});

it('equals the percentile of the sorted runs, for any runs and settings', () => {
  const runs = fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 5, maxLength: 30 });
  fc.assert(
    fc.property(runs, fc.integer({ min: 0, max: 100 }), (turns, percentile) => {
      const sorted = turns.toSorted((a, b) => a - b);
      const weights = sorted.map((_, at) => Math.max(0, 1 - Math.abs(at - (percentile / 100) * (sorted.length - 1))));
      const expected = 2 * sorted.reduce((sum, each, at) => sum + each * weights[at], 0);
      expect(
        learning({ percentile, margin: 2 })
          .learn(...successes(turns))
          .serve().turnBudget,
      ).toBeCloseTo(expected, 8);
    }),
    { numRuns: 40 },
  );
});

it("raises the backstop's thresholds to what the repository's successful runs reach", () => {
  const calls = rounds(20, () => [edit('a.js'), fails('make', 'error: no')]);
  const { guard } = learning()
    .learn(...[1, 2, 3, 4, 5].map(() => runOf(8, true, {}, calls)))
    .serve();
  expect(guard.backstop).toEqual({ turns: 25, calls: 40, edits: 20, errors: 20, repeatShare: 0.95 });
});

it('does nothing before there is a budget in the paper preset, and only redirects in the default', () => {
  expect(
    learning(paperLoopSettings)
      .learn(...successes([8, 8, 8, 8]))
      .serve(),
  ).toEqual({ turnBudget: null, guard: null });
  expect(learning().serve()).toMatchObject({ turnBudget: null, guard: { backstop: null } });
});

it('offers the judge only with a model, and unless it is turned off', () => {
  expect(learning().serve({}, true).guard.judge).toBe(true);
  expect(learning().serve({}, false).guard.judge).toBe(false);
  expect(learning({ judge: false }).serve({}, true).guard.judge).toBe(false);
});

it('keeps agents, modes and workloads apart', () => {
  const scopes = [{}, { agent: 'constructor' }, { mode: 'interactive' as const }, { workload: '__proto__' }];
  const learned = learning().learn(...scopes.flatMap((scope, at) => successes(Array(5).fill(8 * (at + 1)), scope)));
  expect([...scopes, { workload: 'new' }].map((scope) => learned.serve(scope).turnBudget)).toEqual([
    10,
    20,
    30,
    40,
    null,
  ]);
});

it('follows a corrected outcome or length, as if it had been right from the start', () => {
  const [late, ...rest] = successes([50, 10, 40, 20, 30]);
  const learned = learning().learn(late, ...rest);
  const section = learned.memory.section(loopJudge);
  const failed = corrected(late, outcome(false));
  learned.memory.add(failed);
  expect(learned.serve().turnBudget).toBeNull();
  learned.memory.add(corrected(failed.digest, outcome(true)));
  expect(learned.memory.section(loopJudge)).toEqual(section);
  learned.memory.add(corrected(late, { turnCount: 60 }));
  expect(learned.serve().turnBudget).toBe(65);
});

it('keeps its budgets through a flood of one-off workloads, and does not grow with them', () => {
  const learned = learning().learn(...successes([8, 8, 8, 8, 8]));
  for (let build = 0; build < 500; build++) learned.learn(runOf(3, true, { workload: `build ${build}` }));
  expect(learned.memory.state(loopJudge).scopes).toHaveLength(100);
  expect(learned.serve().turnBudget).toBe(10);
});

it('explains the first budget and large moves, and not every small one', () => {
  const { memory } = learning().learn(...successes([40, 40, 40, 40, 40, 41, 42, 200]));
  expect(JSON.stringify(memory.reasons).match(/The turn budget[^"]*/g)).toEqual([
    'The turn budget of pi (headless) is 50: 1.25 × p90 of 5 successful runs.',
    'The turn budget of pi (headless) is 112: 1.25 × p90 of 8 successful runs.',
  ]);
});

it('lists a guarded task once, with its latest outcome', () => {
  const interventions = [{ action: 'redirect' as const, applied: true, reason: 'Looping.', turn: 3 }];
  const digest = { ...runOf(9, false, { startedAt: Date.UTC(2026, 2, 4, 12) }), interventions };
  const { memory } = learning().learn(digest, runOf(9));
  memory.add(corrected(digest, outcome(true)));
  expect(memory.page(loopJudge, 'interventions/2026-03-04')).toMatchObject([
    { task: digest.id, turns: 9, interventions, ...outcome(true) },
  ]);
});
