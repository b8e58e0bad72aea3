import { digestSchema } from '@economizer/contracts/digest';
import { taskIdOf } from '@economizer/contracts/hash';
import { digestOf } from './digest';

const task = { agent: 'codex', conversation: 'c', prompt: 0, mode: 'headless', source: 'live' } as const;
const actor = { id: 'ann', trusted: false };
const usage = { input: 1, cacheRead: 900_000, cacheWrite: 3, cacheWrite1h: 4, output: 5 };
const request = (rest = {}) => ({ type: 'request', model: 'm', usage, ...rest });
const shell = (command: string, rest = {}) => ({
  type: 'call',
  tool: 'Bash',
  kind: 'shell',
  status: 'ok',
  command,
  outputChars: 10,
  ...rest,
});
const failing = (command: string) => shell(command, { status: 'failed', exitCode: 1 });
const digest = (events: any[], rest: object = { end: { reason: 'completed' } }) =>
  digestOf({ task, events, ...rest }, actor);

it('gives each call to the request of its own thread', () => {
  const result = digest([
    request({ at: 1 }),
    request({ subagent: 's' }),
    shell('cat a.py', { subagent: 's' }),
    shell('make'),
    { type: 'compaction' },
    request({ at: 9 }),
    { type: 'intervention', action: 'redirect', applied: true, reason: 'r' },
  ]);
  expect(result).toMatchObject({
    id: taskIdOf(task),
    events: 5,
    turnCount: 2,
    endedAt: 9,
    calls: [{ tool: 'Bash', count: 2 }],
  });
  expect(result.steps.map(({ turn }) => turn)).toEqual([1, 0]);
  expect(result.turns.map(({ readChars, otherChars, compacted }) => [readChars, otherChars, compacted])).toEqual([
    [0, 10, undefined],
    [10, 0, undefined],
    [0, 0, true],
  ]);
  expect(result.interventions).toEqual([{ action: 'redirect', applied: true, reason: 'r', turn: 2 }]);
});

it.each([
  [[shell('sed -i … a.py'), failing('pytest')], false],
  [[shell('sed -i … a.py'), failing('pytest'), shell('bin/test')], true],
  [[failing('pytest'), shell('sed -i … a.py')], true],
  [[failing('cat > t.py && pytest t.py'), shell('git status')], false],
])('infers the outcome from the last check since the last edit: %#', (events, success) => {
  expect(digest(events).outcome).toEqual({ success, source: 'inferred' });
});

it('prefers a reported outcome, and infers no success from a task that never ended', () => {
  expect(digest([failing('pytest')], { success: true }).outcome).toEqual({ success: true, source: 'reported' });
  expect(digest([request()], {})).toMatchObject({ ending: 'abandoned', outcome: { success: false } });
});

it('leaves throwaway scripts out of the edited files', () => {
  const events = [
    'cat > try.py',
    'python try.py',
    'cat > x/tmp.txt',
    'rm x/tmp.txt',
    'sed -i … src/a.py',
    'cat src/a.py',
  ];
  expect(digest(events.map((command) => shell(command))).editedFiles).toEqual(['src/a.py']);
});

it('stays small for a very long task, with exact totals', () => {
  const turns = 30_000;
  const result = digest(
    Array.from({ length: turns }, (_, at) => [request({ model: `m${at % 2}` }), shell('make')]).flat(),
  );
  const sum = (of: (turn: any) => number) => result.turns.reduce((total, turn) => total + of(turn), 0);
  expect(digestSchema.safeParse(result).error).toBeUndefined();
  expect(JSON.stringify(result).length).toBeLessThan(400_000);
  expect([
    sum((turn) => turn.requests ?? 1),
    sum((turn) => turn.usage.cacheRead),
    sum((turn) => turn.otherChars),
  ]).toEqual([turns, turns * 900_000, turns * 10]);
  expect([result.turnCount, result.steps.at(-1)?.turn, usage.cacheRead]).toEqual([turns, turns - 1, 900_000]);
});

it('keeps both ends of a long task, and what its middle edited and how that was checked', () => {
  const reads = Array.from({ length: 1_000 }, () => [request(), shell('ls')]).flat();
  const result = digest([...reads, shell('sed -i … a.py'), failing('make'), ...reads]);
  const turns = Array.from({ length: 2_000 }, (_, at) => at);
  expect(result.steps.map(({ turn }) => turn)).toEqual([...turns.slice(0, 300), ...turns.slice(-300)]);
  expect(result).toMatchObject({ events: 4_002, editedFiles: ['a.py'], outcome: { success: false } });
});
