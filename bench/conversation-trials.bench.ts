import type { Digest } from '@economizer/contracts/digest';
import { currentPrices, type PriceFinder } from '@economizer/pricing/finder';
import { digestOf } from '@economizer/traces/digest/digest';
import type { History } from '@economizer/traces/history/history';
import { hasConversations } from '../test/harness/corpus';
import { playedTasks } from '../test/ledger/conversation';
import { overSeeds, shareOf } from '../test/ledger/simulation';
import { fleet } from '../test/ledger/tasks';
import { everClaims, excludesZero, type Pair, priced, trialOf } from '../test/ledger/trial-simulation';
import { type Benchmark, type Figure, percentile, Skipped } from './benchmark';
import { atPresentPrices, historyOf } from './conversations';

const seeds = 100;
const conversations = 10_000;
const size = '200k';

function conversationsIn(repos: History['repos']): Digest[][] {
  const byId = new Map<string, Digest[]>();
  for (const part of repos.flatMap(({ tasks }) => tasks))
    byId.set(part.task.conversation, [...(byId.get(part.task.conversation) ?? []), digestOf(part, fleet)]);
  return Array.from(byId.values(), (tasks) => tasks.sort((a, b) => a.prompt - b.prompt));
}

const runs = (what: string, share: number, mustReach?: Figure['mustReach']): Figure => ({
  what,
  value: 100 * share,
  unit: '% of runs',
  mustReach,
});

function falseClaims(set: string, all: readonly Digest[][]): Figure[] {
  const recorded = all.map((tasks) => priced(tasks));
  const worlds = {
    'one at a time': {},
    'one in 1,000 an outlier': { outlierShare: 0.001 },
    'with outliers and 5,000 open': { outlierShare: 0.001, open: 5_000 },
  };
  return Object.entries(worlds).map(([name, world]) => {
    const claims = overSeeds(seeds, (seed) => everClaims(recorded, seed, { conversations, ...world }));
    return runs(`${set}, no effect, ${name}: one ever claimed`, shareOf(claims, Boolean), { atMost: 5 });
  });
}

interface Variant {
  /** Where the agent compacts without the lever. By default, as recorded. */
  otherwise?: string;
  priceOf?: PriceFinder;
  isPessimistic?: boolean;
  isWhole?: boolean;
}

function pairsOf(all: readonly Digest[][], { otherwise, priceOf, isPessimistic, isWhole }: Variant): Pair[] {
  const under = (tasks: Digest[], compaction?: string): Pair[0] =>
    priced(
      compaction ? playedTasks(tasks, { values: { compaction }, isPessimistic }) : tasks,
      isWhole ? undefined : size,
      priceOf,
    );
  return all.map((tasks) => [under(tasks, otherwise), under(tasks, size)]);
}

function compactionTrial(name: string, pairs: readonly Pair[], target?: number): Figure[] {
  const needed = overSeeds(
    seeds,
    (seed) => trialOf(pairs, seed, 50_000, ({ saving }) => (saving?.low ?? 0) > 0).conversations,
  );
  const cost = (arm: 0 | 1): number => pairs.reduce((sum, pair) => sum + pair[arm].whole.usd, 0);
  const { saving, savingOfBill = saving } = trialOf(pairs, 1, 50_000, () => false).evidence ?? {};
  return [
    runs(
      `${name}: saving shown within 600 conversations`,
      shareOf(needed, (each) => each <= 600),
      target ? { atLeast: target } : undefined,
    ),
    ...[0.5, 0.8].map((share) => ({
      what: `  in ${100 * share}% of runs after`,
      value: percentile(needed, share),
      unit: 'conversations',
    })),
    {
      what: '  of the whole bill, measured on 50,000',
      value: 100 * (savingOfBill?.estimate ?? NaN),
      unit: '%',
      baseline: { what: 'the simulated saving', value: 100 * (1 - cost(1) / cost(0)) },
    },
  ];
}

/** False claims, and how soon a trial of compaction shows its saving, on the costs of real conversations. */
export default {
  onRequest: true,
  run() {
    if (!hasConversations) throw new Skipped('set ECONOMIZER_CONVERSATIONS to the folder with their archives');
    const history = historyOf('claude-code-recent');
    const recent = conversationsIn(history);
    const pairs = pairsOf(recent, {});
    const unchanged = pairs.map(([off]): Pair => [off, off]);
    const claims = overSeeds(seeds, (seed) => trialOf(unchanged, seed, conversations, excludesZero).conversations);
    const priceOf = currentPrices(atPresentPrices(history));
    return Promise.resolve([
      ...compactionTrial(`compaction at ${size}, as recorded`, pairs, 80),
      ...compactionTrial('the same, pessimistic', pairsOf(recent, { isPessimistic: true })),
      ...compactionTrial('the same, on whole conversations', pairsOf(recent, { isWhole: true })),
      ...compactionTrial(
        "at today's defaults and prices",
        pairsOf(conversationsIn(history), { otherwise: '367k', priceOf }),
      ),
      runs('a trial from the trigger, no effect: one ever claimed', shareOf(claims, Number.isFinite), { atMost: 5 }),
      ...falseClaims('claude-code-recent', recent),
      ...['claude-code-early', 'codex'].flatMap((set) => falseClaims(set, conversationsIn(historyOf(set)))),
    ]);
  },
} satisfies Benchmark;
