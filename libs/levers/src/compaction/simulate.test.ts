import { pricedCost } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';
import { compactionCosts, withCompactionsOf } from '@economizer/simulation/compaction';
import { conversationOf, played, savingOf } from '../../../../test/ledger/conversation';
import { Repository } from '../../../../test/ledger/repository';
import { inArm, june, request, task } from '../../../../test/ledger/tasks';

const at200k = { values: { compaction: '200k' } };
const rising = (from: number, to: number, step = 2_000) =>
  Array.from({ length: (to - from) / step }, (_, index) => from + index * step);
const short = ({ subagent = 'main', usage }: any) => [subagent, usage.cacheRead, usage.cacheWrite, usage.output];

it('charges a summary, a cold restart and the reading again, and then carries the smaller context', () => {
  const turns = played(conversationOf([[0, 1_000, 170_000, 190_000, 195_000]]), at200k);
  expect(turns.slice(2).map(short)).toEqual([
    ['compaction', 190_000, 21_200, 8_000],
    ['compaction', 21_000, 13_000, 0],
    ['main', 34_000, 11_000, 0],
    ['main', 45_000, 5_000, 0],
  ]);
});

it('gives the same bill however a conversation is divided into tasks', () => {
  const sizes = rising(1_000, 601_000);
  const whole = conversationOf([[0, ...sizes]]);
  const divided = conversationOf(rising(0, 300, 30).map((from) => [0, ...sizes.slice(from, from + 30)]));
  expect(savingOf(divided, at200k)).toBeCloseTo(savingOf(whole, at200k), 9);
  expect(
    Math.max(
      ...played(divided, at200k)
        .filter(({ subagent }) => !subagent)
        .map(promptSize),
    ),
  ).toBeLessThanOrEqual(200_000);
});

it('loses on a conversation that ends just past the limit, and more so in the pessimistic case', () => {
  const tasks = conversationOf([[0, ...rising(1_000, 185_000)]]);
  expect(savingOf(tasks, at200k)).toBeLessThan(0);
  expect(savingOf(tasks, { ...at200k, isPessimistic: true })).toBeLessThan(savingOf(tasks, at200k));
});

it('charges an agent that compacts cold for its whole context', () => {
  const [, , summary] = played(conversationOf([[0, 1_000, 170_000, 190_000]], { agent: 'opencode' }), at200k);
  expect(short(summary)).toEqual(['compaction', 0, 211_200, 8_000]);
});

it('credits a conversation that really compacted with about what the simulation promised for it', () => {
  const alone = conversationOf([[0, ...rising(1_000, 331_000)]]);
  const turns = played(alone, at200k);
  // As an adapter traces it: the reading again is the main thread's own work.
  const summary = turns.findIndex(({ subagent }) => subagent === 'compaction');
  const events = turns.flatMap(({ usage, at }, index) => [
    ...(index === summary ? [{ type: 'compaction', at, trigger: 'auto', tokensBefore: 201_000 }] : []),
    request(usage, { at, subagent: index === summary ? 'compaction' : undefined }),
  ]);
  const applied = { values: { compaction: { set: '200k', otherwise: '367k' } } };
  const { computed } = new Repository().close([task(events, inArm(true, { applied }))]).summary;
  expect(computed.byLever.compaction / savingOf(alone, at200k)).toBeCloseTo(1, 0.7);
  expect(pricedCost(turns)).toBeLessThan(pricedCost(alone[0].turns));
});

describe('a recorded compaction', () => {
  /** Requests a second apart, as `[read, written]`. The agent compacts where a size stands alone. */
  const recorded = (steps: (number | number[])[], header = {}) =>
    task(
      steps.flatMap((step, index) => {
        const at = june + 1_000 * index;
        if (Array.isArray(step)) return request({ cacheRead: step[0], cacheWrite: step[1] }, { at });
        const summary = request({ cacheRead: step, output: 8_000 }, { at, subagent: 'compaction' });
        return [summary, { type: 'compaction', at, trigger: 'auto', tokensBefore: step }];
      }),
      header,
    );
  const totalOf = (turns: any[], tokenClass: string) => turns.reduce((sum, { usage }) => sum + usage[tokenClass], 0);

  it('is undone with its reading again, and much new text after it is no cache miss', () => {
    const applied = { values: { compaction: { set: '200k', otherwise: '367k' } } };
    const steps = [[0, 10_000], [10_000, 190_000], 200_000, [10_000, 5_000], [15_000, 20_000]];
    const turns = played([recorded(steps, inArm(true, { applied }))]);
    expect(short(turns.at(-1))).toEqual(['main', 189_000, 20_000, 0]);
    expect([totalOf(turns, 'cacheWrite'), totalOf(turns, 'output')]).toEqual([209_000, 0]);
  });

  it('is charged the usual summary where the agent did not record its cost', () => {
    const applied = { values: { compaction: { set: '200k', otherwise: '367k' } } };
    const traced = recorded([[0, 10_000], [10_000, 190_000], 200_000, [10_000, 5_000]], inArm(true, { applied }));
    const untraced = { ...traced, turns: traced.turns.filter(({ subagent }) => !subagent) };
    expect(savingOf([untraced])).toBeCloseTo(savingOf([traced]), 1);
    expect(totalOf(played([untraced]), 'output')).toBe(-8_000);
  });

  it('does not happen after a simulated one, whose context then grows on to the limit', () => {
    const first = recorded([
      [0, 10_000],
      [10_000, 200_000],
      [210_000, 30_000],
      240_000,
      [10_000, 13_000],
      [23_000, 11_000],
    ]);
    const turns = played([first], at200k);
    expect([promptSize(turns.at(-1)!), totalOf(turns, 'output')]).toEqual([64_000, 8_000]);

    const second = recorded([[34_000, 150_000]], { conversation: first.conversation, prompt: 1 });
    expect(totalOf(played([first, second], at200k), 'output')).toBe(16_000);
  });
});

it("credits no compaction that a person or a smaller window of the agent's own caused", () => {
  const applied = { values: { compaction: { set: '200k', otherwise: '367k' } } };
  const compacting = (compaction: object) =>
    task(
      [
        request({ cacheWrite: 160_000 }, { at: june }),
        { type: 'compaction', at: june + 1, ...compaction },
        request({ cacheWrite: 40_000 }, { at: june + 2 }),
      ],
      inArm(true, { applied }),
    );
  expect(savingOf([compacting({ trigger: 'auto', tokensBefore: 167_000 })])).toBe(0);
  expect(savingOf([compacting({ trigger: 'manual', tokensBefore: 199_000 })])).toBe(0);
});

it("moves a compaction's cost towards the real ones seen, and keeps the pessimistic case above it", () => {
  const real = task([request({ cacheWrite: 20_000 }), { type: 'compaction' }, request({ cacheWrite: 60_000 })]);
  let seen = {};
  for (let count = 0; count < 90; count++) seen = withCompactionsOf(real, 20_000, seen);
  expect([compactionCosts(seen).restart, compactionCosts(seen, true).restart]).toEqual([37_300, 46_300]);
});

describe('the size that is learned', () => {
  const learned = (endsAt: number, conversations: number) => {
    const repository = new Repository();
    const sizes = rising(1_000, endsAt, 1_000);
    for (let count = 0; count < conversations; count++)
      repository.close(conversationOf([[0, ...sizes]], { conversation: `c${count}` }));
    return repository.serve('interactive').observed.values?.compaction;
  };
  it('starts at 200k', () => expect(learned(400_000, 3)).toBe('200k'));
  it('is smaller where conversations go on for long', () => expect(learned(600_000, 100)).toBe('150k'));
  it('is none where they end soon after any size', () => expect(learned(90_000, 100)).toBeUndefined());
});
