import { conversationOf, played, savingOf } from '../../../../test/ledger/conversation';
import { Repository } from '../../../../test/ledger/repository';
import { inArm, june, minute, request, task } from '../../../../test/ledger/tasks';
import { acceptsValue } from '../lever';
import { idle } from './lever';

const under = (value: string) => ({ values: { idle: value } });
const near = (usd: number) => expect.closeTo(usd, 4);
// Dollars at $0.50 a million to read, and $6.25 to write. The context is 120,000 tokens.
const keepAlive = 0.06 + 0.000125;
const miss = 0.12 * (6.25 - 0.5);
const pausing = (minutes: number, header = {}) =>
  conversationOf(
    [
      [0, 1_000, 100_000],
      [minutes, 100_000],
    ],
    header,
  );

it('charges a conversation that never returns for every keep-alive', () => {
  expect(savingOf(conversationOf([[0, 1_000, 100_000]]), under('warm=3,cap=60'))).toEqual(near(-3 * keepAlive));
});

it.each([
  [2, 0, 0],
  [8, 1, miss],
  [16, 3, miss],
  [20, 3, 0],
])('in a pause of %i minutes sends %i keep-alives', (minutes, sent, spared) => {
  expect(savingOf(pausing(minutes), under('warm=3,cap=60'))).toEqual(near(spared - (sent + 3) * keepAlive));
});

it("keeps to the conversation's cap", () => {
  expect(savingOf(pausing(16), under('warm=3,cap=2'))).toEqual(near(-2 * keepAlive));
});

it('keeps nothing warm under a subscription, nor after a headless run', () => {
  expect(savingOf(pausing(8, { billing: 'subscription' }), under('warm=3,cap=60'))).toBe(0);
  expect(savingOf(pausing(8, { mode: 'headless' }), under('warm=3,cap=60'))).toEqual(near(miss - keepAlive));
});

it('mends no miss whose stated cause is a change', () => {
  const tasks = pausing(8);
  tasks[1].turns[0].missCause = 'tools_changed';
  expect(savingOf(tasks, under('warm=1,cap=60'))).toEqual(near(-2 * keepAlive));
});

it.each([
  ['return', 0, 1],
  ['expiry', 120_000, 1],
])('compacting at %s reads %i tokens from the cache', (moment, read, summaries) => {
  const turns = played(pausing(60), under(`compact=${moment},above=100k`));
  const sent = turns.filter(({ usage }) => usage.output !== 0);
  expect(sent.reduce((sum, { requests = 1 }) => sum + requests, 0)).toBe(summaries);
  expect([sent.at(-1)!.usage.cacheRead, turns.at(-1)!.usage.cacheRead]).toEqual([read, 34_000]);
});

it('credits the keep-alives that were really sent, net of their cost', () => {
  const applied = { values: { idle: { set: 'warm=1,cap=60', otherwise: 'none' } } };
  const events = [
    request({ cacheWrite: 120_000 }, { at: june }),
    request({ cacheRead: 120_000, input: 20, output: 1 }, { at: june + 4.5 * minute, subagent: 'keep-alive' }),
    request({ cacheRead: 120_000, cacheWrite: 100 }, { at: june + 8 * minute }),
  ];
  const { computed } = new Repository().close([task(events, inArm(true, { applied }))]).summary;
  expect(computed.byLever.idle).toEqual(near(miss - keepAlive));
});

it('credits a compaction in a pause alike, whichever of the two tasks its trace has it in', () => {
  const header = {
    conversation: 'c',
    mode: 'interactive',
    ...inArm(true, { applied: { values: { idle: { set: 'compact=expiry,above=100k', otherwise: 'none' } } } }),
  };
  const work = [
    request({ cacheWrite: 20_000 }, { at: june }),
    request({ cacheRead: 20_000, cacheWrite: 180_000 }, { at: june + 1 }),
  ];
  const compaction = [
    { type: 'compaction', at: june + 4.5 * minute, trigger: 'idle' },
    request({ cacheRead: 200_000, output: 4_000 }, { at: june + 4.5 * minute, subagent: 'compaction' }),
  ];
  const back = request({ cacheWrite: 33_000 }, { at: june + 60 * minute });
  const credit = (first: object[], second: object[]) =>
    new Repository().close([task(first, header), task(second, { ...header, prompt: 1 })]).summary.computed.byLever.idle;

  expect(credit([...work, ...compaction], [back])).toBeGreaterThan(0.5);
  expect(credit([...work, ...compaction], [back])).toEqual(near(credit(work, [...compaction, back])));
});

it('is learned together with the cache lifetime', () => {
  // One pause of 8 minutes in a conversation that writes much: the hour beats 5 minutes, and a keep-alive beats both.
  const repository = new Repository();
  for (let count = 0; count < 20; count++)
    repository.close(
      conversationOf(
        [
          [0, 1_000, 60_000],
          [8, 61_000],
        ],
        { conversation: `c${count}` },
      ),
    );
  expect(repository.serve('interactive').values.cache).toBe('1h');
  repository.settings = { ...repository.settings, preset: 'lean' };
  expect(repository.serve('interactive').values).toMatchObject({ cache: '5m', idle: 'warm=1,cap=60' });
});

it.each([
  ['warm=3,cap=60,compact=return,above=100k', true],
  ['compact=expiry,above=150k', true],
  ['warm=3,cap=60,', false],
  ['warm=3', false],
  ['', false],
])('takes %j: %s', (value, isTaken) => expect(acceptsValue(idle, value)).toBe(isTaken));
