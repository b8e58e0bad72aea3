import { Totals } from './claude-totals';

const usage = { input: 10, cacheRead: 100, cacheWrite: 5, cacheWrite1h: 15, output: 1 };
const after = (requests: number) => ({
  'opus[1m]': {
    inputTokens: 10 * requests,
    cacheReadInputTokens: 100 * requests,
    cacheCreationInputTokens: 20 * requests,
    cacheCreationEphemeral1hInputTokens: 15 * requests,
    outputTokens: requests,
  },
});

it.each([
  ['a compaction', { compactedAt: 7 }, [{ model: 'opus', usage, at: 7 }]],
  ['no compaction', {}, []],
  ['a compaction and a subagent', { compactedAt: 7, areShared: true }, []],
])("takes from a resumed conversation's totals what %s leaves unlisted", (_, seen, unlisted) => {
  const totals = new Totals();
  totals.unlisted(after(3));
  Object.assign(totals, seen).requests.push({ type: 'request', model: 'opus', usage });
  expect(totals.unlisted(after(5))).toEqual(unlisted);
});
