import type { OwnPrice } from '@economizer/contracts/prices';
import { presetSettings } from '@economizer/policy/settings';
import { replayAll } from '@economizer/replay/replay';
import type { Replayed } from '@economizer/replay/result';
import type { History } from '@economizer/traces/history/history';
import { hasConversations } from '../test/harness/corpus';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { atPresentPrices, historyOf } from './conversations';

function replay(repos: History['repos'], prices: OwnPrice[] = []): Replayed & { costUsd: number } {
  const lean = presetSettings('lean');
  const settings = { ...lean, ledger: { ...lean.ledger, prices } };
  const result = replayAll(repos, { settings, catalogs: new Map() }, () => undefined);
  return { ...result, costUsd: result.costUsd ?? NaN };
}

const share = (what: string, usd: number, whole: number, atLeast?: number): Figure => ({
  what,
  value: (100 * usd) / whole,
  unit: '%, estimated',
  ...(atLeast !== undefined && { mustReach: { atLeast } }),
});

function asRecorded(set: string, target: number, pessimisticTarget?: number): Figure[] {
  const { estimate, costUsd } = replay(historyOf(set));
  const parts = Object.entries(estimate.byLever).filter(([, usd]) => Math.abs(usd / costUsd) >= 0.0005);
  return [
    share(`${set}, of $${costUsd.toFixed(0)}`, estimate.usd, costUsd, target),
    share('  pessimistic', estimate.pessimisticUsd, costUsd, pessimisticTarget),
    ...parts.map(([lever, usd]) => share(`  by ${lever}`, usd, costUsd)),
  ];
}

/** What `replay --preset lean` estimates on real conversations. */
export default {
  run() {
    if (!hasConversations) throw new Skipped('set ECONOMIZER_CONVERSATIONS to the folder with their archives');
    const recent = historyOf('claude-code-recent');
    const { lean, costUsd } = replay(recent, atPresentPrices(recent));
    const { usd, pessimisticUsd, savedByDefaultsUsd } = lean.againstDefaults;
    const todayUsd = costUsd - savedByDefaultsUsd;
    return Promise.resolve([
      share(`claude-code-recent at today's defaults and prices, of $${todayUsd.toFixed(0)}`, usd, todayUsd, 15),
      share('  pessimistic', pessimisticUsd, todayUsd),
      ...asRecorded('claude-code-recent', 30, 20),
      ...asRecorded('codex', 15),
      ...asRecorded('claude-code-early', 0),
    ]);
  },
} satisfies Benchmark;
