import { claudeRows, partsOf } from '../../../../test/harness/transcripts';
import { digestOf } from '../digest/digest';

const rows = claudeRows('s');
const totals = (requests: number, rest = {}) => ({
  type: 'cost-state',
  modelUsage: {
    'claude-opus-4-8[1m]': {
      inputTokens: 10 * requests,
      cacheReadInputTokens: 100 * requests,
      cacheCreationInputTokens: 20 * requests,
      outputTokens: 5 * requests,
      costUSD: requests / 1024,
    },
  },
  ...rest,
});
const boundary = {
  ...rows.prompt(11),
  type: 'system',
  uuid: 'b',
  subtype: 'compact_boundary',
  compactMetadata: { trigger: 'auto', preTokens: 900, postTokens: 40 },
};
const digests = (records: unknown[]) => partsOf(records).map((part) => digestOf(part, { id: 'a', trusted: true }));
const resumed = (...records: object[]) =>
  digests([rows.prompt(0), rows.answer(1), totals(1), rows.prompt(10), ...records, rows.answer(15), totals(3)])[1]!;

it("takes a compaction's cost from what a resumed conversation's totals have gained", () => {
  const usage = { input: 10, cacheRead: 100, cacheWrite: 20, output: 5 };
  expect(resumed(boundary)).toMatchObject({
    turnCount: 1,
    turns: [
      { compacted: true, reportedUsd: 1 / 1024 },
      { subagent: 'compaction', usage, reportedUsd: 1 / 1024 },
    ],
    compactions: [{ turn: 0, trigger: 'auto', tokensBefore: 900, tokensAfter: 40, summary: { usage } }],
  });
});

it('takes nothing from totals where there was no compaction, or a subagent may be in them', () => {
  expect(resumed().turns).toEqual([expect.not.objectContaining({ reportedUsd: expect.anything() })]);
  const { turns, gaps } = resumed(...rows.call(10.2, 'Agent', {}, 'Done.'), boundary);
  expect([turns.length, gaps]).toEqual([2, ['compaction-missing']]);
});

it("shares the cost that Claude Code reports among a process's tasks, unless that is a guess", () => {
  const costs = (last: object) =>
    digests([rows.prompt(0), rows.answer(1), rows.prompt(2), rows.answer(3), last]).map(
      ({ turns }) => turns[0]?.reportedUsd,
    );
  expect(costs(totals(2))).toEqual([1 / 1024, 1 / 1024]);
  expect(costs(totals(2, { hasUnknownModelCost: true }))).toEqual([undefined, undefined]);
});
