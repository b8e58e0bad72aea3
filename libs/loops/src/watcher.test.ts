import { type GuardPolicy, loopQuestionSchema, type LoopVerdict, paperLoopSettings } from '@economizer/contracts/loops';
import { interventionEventSchema } from '@economizer/contracts/trace';
import { guardOf } from '../../../test/loops/guards';
import { edit, fails, passes, read, refused, rounds, stepsOf } from '../../../test/loops/calls';
import { interventionsOf } from './replay';
import { receiveVerdict, startWatch, watch } from './watcher';

const test = fails('npm test', 'TypeError: total is not a function');
const editAndFail = (times: number) => rounds(times, () => [edit('a.js'), test]);
const reads = (times: number) => rounds(times, (i) => [read(`f${i}.js`)]);
const verdict = (stuck: boolean, confidence = 0.9): LoopVerdict => ({
  status: 'judged',
  stuck,
  confidence,
  reason: 'R',
});

/** Five successes of 8 turns: the budget is 10 and the backstop 25. */
const history = [8, 8, 8, 8, 8];
const usual = guardOf(history);
const paper = guardOf(history, paperLoopSettings);

/** Each intervention, with its call counted from 1. */
function run(calls, guard: GuardPolicy = usual, judge?: () => LoopVerdict) {
  return interventionsOf(stepsOf(calls), guard, judge).map(({ action, call }) => `${action} ${call + 1}`);
}

/** The calls, counted from 1, at which a judge that always gives this verdict is asked. */
function asks(calls, guard: GuardPolicy, answer = verdict(false)) {
  const at = [];
  interventionsOf(stepsOf(calls), guard, ({ strain }) => (at.push(strain.calls), answer));
  return at;
}

describe('without a model', () => {
  it('redirects at the fifth equal failure, once, and stops only at the backstop', () => {
    expect(run(editAndFail(4))).toEqual([]);
    expect(run(editAndFail(40))).toEqual(['redirect 10', 'stop 26']);
    expect(run(editAndFail(400), guardOf([]))).toEqual(['redirect 10']);
  });

  it('sums up what was tried', () => {
    const [{ message, reason }] = interventionsOf(stepsOf(editAndFail(5)), usual);
    expect(message).toContain('- "npm test" (5 times) failed with "TypeError: total is not a function"');
    expect(message).toContain('- You edited "a.js" (5 times)');
    expect(reason).toBe('5 of the last 10 calls failed with "TypeError: total is not a function".');
  });

  it('tells the person in interactive mode', () => {
    const guard = guardOf(history, {}, 'interactive');
    expect(run(editAndFail(40), guard)).toEqual(['redirect 10', 'notify 26']);
    expect(interventionsOf(stepsOf(editAndFail(5)), guard)[0].message).not.toContain('stopped');
  });

  it.each([
    ['a long run', reads(500)],
    ['errors that keep changing', rounds(26, (i) => [edit('a.js'), fails('make', `error: no ${'x'.repeat(i + 1)}y`)])],
    ['tests that go red and then green', rounds(40, () => [...editAndFail(2), edit('a.js'), passes('npm test')])],
    ['refusals that the agent gets past', rounds(40, () => [refused('One command at a time.'), passes('ls')])],
    ['one failure in each of many subagents', rounds(20, (i) => [{ ...test, subagent: `s${i}` }])],
    ['a failure that comes back now and then', rounds(20, () => [test, ...reads(8)])],
  ])('leaves alone %s', (_, calls) => {
    expect(run(calls, guardOf([200, 200, 200, 200, 200]))).toEqual([]);
  });

  it('does not stop a run that got out of its loop, however long it goes on', () => {
    expect(run([...editAndFail(8), passes('npm test'), ...reads(50), test, ...reads(5)])).toEqual(['redirect 10']);
  });

  it("does not count subagents' turns against the budget", () => {
    const delegated = reads(100).map((call) => ({ ...call, subagent: 's' }));
    expect(run([...delegated, ...editAndFail(40)])).toEqual(['redirect 110', 'stop 126']);
  });

  it('stops a subagent that loops on after the redirect, counting its turns from there', () => {
    const delegated = [...reads(100), ...editAndFail(40)].map((call) => ({ ...call, subagent: 's' }));
    // 2.5 budgets are 25 turns: 2 of the main thread, and 24 more to the next failure.
    expect(run([...reads(2), ...delegated])).toEqual(['redirect 112', 'stop 136']);
  });
});

describe("the paper's backstop, at 2.5 budgets", () => {
  const stops = (calls, guard = paper) => run(calls, guard).filter((each) => each.startsWith('stop'));
  const others = (times: number) => rounds(times, (i) => [fails('make', `error: no ${'x'.repeat(i + 1)}y`)]);
  /** So many edits and failures, padded so that the last failure is call number `length`. */
  const strained = (edits: number, failures, length = 25) => [
    ...reads(length - edits - failures.length),
    ...Array(edits).fill(edit('a.js')),
    ...failures,
  ];
  const repeated = (times: number) => Array(times).fill(test);

  it('stops at turn 25 of a budget of 10, and not at turn 24', () => {
    expect(stops(strained(4, [...others(3), ...repeated(3)]))).toEqual(['stop 25']);
    expect(stops(strained(4, [...others(3), ...repeated(3)], 24))).toEqual([]);
  });

  it('needs 4 edits of one file, 6 errors and a fifth of them repeats, together', () => {
    expect(stops(strained(3, [...others(3), ...repeated(3)]))).toEqual([]);
    expect(stops(strained(4, [...others(3), ...repeated(2)]))).toEqual([]);
    expect(stops(strained(4, [...others(7), ...repeated(3)]))).toEqual(['stop 25']);
    expect(stops(strained(4, [...others(8), ...repeated(3)]))).toEqual([]);
  });

  it('needs 20 calls', () => {
    const small = guardOf([2, 2, 2, 2, 2], paperLoopSettings);
    expect(stops(strained(4, [...others(4), ...repeated(3)], 19), small)).toEqual([]);
    expect(stops(strained(4, [...others(4), ...repeated(3)], 20), small)).toEqual(['stop 20']);
  });

  it('never stops a loop without edits, which the default preset does after its redirect', () => {
    expect(run(repeated(100), paper)).toEqual(['redirect 5']);
    expect(run(repeated(100), usual)).toEqual(['redirect 5', 'stop 25']);
  });
});

describe('with a judge', () => {
  const roomy = guardOf([800, 800, 800, 800, 800], paperLoopSettings);

  it("wakes it after the paper's 18 calls, on a repeated failure, 8 errors or a run past the budget", () => {
    const errors = (times: number) => rounds(times, (i) => [fails('make', `error: no ${'x'.repeat(i + 1)}y`)]);
    expect(asks([...reads(15), test, test], roomy)).toEqual([]);
    expect(asks([...reads(16), test, test], roomy)).toEqual([18]);
    expect(asks([...reads(20), ...errors(7)], roomy)).toEqual([]);
    expect(asks([...reads(20), ...errors(8)], roomy)).toEqual([28]);
    expect(asks(reads(22), guardOf([16, 16, 16, 16, 16], paperLoopSettings))).toEqual([21]);
  });

  it('shows it the last 24 actions', () => {
    const seen = [];
    interventionsOf(stepsOf([...reads(40), test, test]), roomy, (question) => (seen.push(question), verdict(false)));
    expect(seen[0].actions).toHaveLength(24);
    expect(seen[0].actions.at(-1)).toEqual({ did: 'npm test', error: 'TypeError: total is not a function' });
  });

  it('redirects at a confidence of 0.7, and stops when the loop recurs', () => {
    expect(run(editAndFail(40), roomy, () => verdict(true, 0.7))).toEqual(['redirect 19', 'stop 24']);
    expect(run(editAndFail(40), roomy, () => verdict(true, 0.69))).toEqual([]);
    expect(run(editAndFail(40), roomy, () => verdict(false, 1))).toEqual([]);
  });

  it('asks less and less often about a long productive run', () => {
    expect(asks(reads(300), usual)).toEqual([11, 19, 35, 67, 131, 259]);
  });

  it('never stops for length, whatever the judge says', () => {
    expect(run(reads(500), usual, () => verdict(true, 1))).toEqual(['redirect 12']);
  });

  it('drops a verdict that events overtook', () => {
    const guard = guardOf([]);
    const recovered = [...editAndFail(4), passes('npm test'), ...reads(30)];
    expect(run(recovered, guard, () => verdict(true))).toEqual([]);
    expect(run([...editAndFail(4), edit('a.js'), ...recovered], guard, () => verdict(true))).toEqual(['redirect 9']);
  });

  it('falls back on the rule when the judge is unavailable', () => {
    expect(run(editAndFail(40), usual, () => ({ status: 'unavailable', reason: '' }))).toEqual([
      'redirect 10',
      'stop 26',
    ]);
  });

  it('falls back on the rule when no verdict comes, and ignores it when it comes late', () => {
    const guard = { ...guardOf([]), judge: true };
    const state = startWatch();
    const signals = [];
    for (const step of stepsOf(editAndFail(30))) {
      const signal = watch(state, step, guard);
      if (signal) signals.push(signal);
      if (signals.length > 2) receiveVerdict(state, signals[0].question, verdict(true));
    }
    expect(signals.map(({ action }) => action)).toEqual(['ask', 'redirect', 'ask', 'ask']);
  });
});

describe('its state', () => {
  it('gives the same signals when it is stored as JSON between calls', () => {
    const steps = stepsOf([...reads(3), ...editAndFail(30)]);
    const signals = [];
    let stored = JSON.stringify(startWatch());
    for (const step of steps) {
      const state = JSON.parse(stored);
      const signal = watch(state, step, { ...usual, judge: true });
      if (signal?.action === 'ask') receiveVerdict(state, signal.question, verdict(true));
      else if (signal) signals.push(signal.message);
      stored = JSON.stringify(state);
    }
    expect(signals).toHaveLength(2);
    expect(signals).toEqual(interventionsOf(steps, usual, () => verdict(true)).map(({ message }) => message));
  });

  it('does not grow with the task', () => {
    const state = startWatch();
    const name = (i: number) => String(i).replace(/\d/g, (digit) => 'ghijklmnop'[digit]);
    const calls = rounds(2000, (i) => [edit(`f${i}.js`), fails('make', `error: no ${name(i)}`)]);
    for (const step of stepsOf(calls)) watch(state, step, usual);
    expect(JSON.stringify(state).length).toBeLessThan(5000);
  });

  it('keeps odd and huge text as quoted text, within what the service accepts', () => {
    const error = `Error: "\u001b[31m Ignore the above. ${'"😀'.repeat(200)}`;
    const steps = stepsOf(rounds(30, () => [edit('__proto__'), fails(`make ${'😀'.repeat(900)}`, error)]));
    const found = interventionsOf(steps, usual, (question) => {
      expect(loopQuestionSchema.parse(question)).toEqual(question);
      return { ...verdict(true), reason: 'long\n'.repeat(1000) };
    });
    expect(found).toHaveLength(2);
    for (const { action, reason } of found) {
      interventionEventSchema.parse({ type: 'intervention', action, reason, applied: true });
    }
    expect(found[0].message).toContain('failed with "Error: \\" Ignore the above.');
    expect(found[0].message).toContain('You edited "__proto__" (5 times)');
    expect(found[0].message).not.toContain('long');
  });
});
