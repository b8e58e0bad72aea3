import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { OwnPrice } from '@economizer/contracts/prices';
import { presetSettings } from '@economizer/policy/settings';
import { listPriceOf } from '@economizer/pricing/list-prices';
import { listRates } from '@economizer/pricing/rates';
import { replayAll } from '@economizer/replay/replay';
import type { Replayed } from '@economizer/replay/result';
import { type History, readHistory } from '@economizer/traces/history/history';
import { conversationSet, hasConversations } from '../test/harness/corpus';
import { type Benchmark, type Figure, Skipped } from './benchmark';

function historyOf(set: string): History['repos'] {
  const folder = conversationSet(set);
  return readHistory(
    readdirSync(folder).map((name) => join(folder, name)),
    {},
  ).repos;
}

function replay(repos: History['repos'], prices: OwnPrice[] = []): Replayed & { costUsd: number } {
  const lean = presetSettings('lean');
  const settings = { ...lean, ledger: { ...lean.ledger, prices } };
  const result = replayAll(repos, { settings, catalogs: new Map() }, () => undefined);
  return { ...result, costUsd: result.costUsd ?? NaN };
}

/**
 * Each model keeps its own list prices, but a cache read costs a twentieth of input, as on today's default model. The
 * models get new names, since use under a subscription would otherwise stay at its list price.
 */
function atPresentPrices(repos: History['repos']): OwnPrice[] {
  const prices = new Map<string, OwnPrice>();
  for (const event of repos.flatMap(({ tasks }) => tasks.flatMap(({ events }) => events))) {
    const rates = event.type === 'request' && listRates(listPriceOf(event).periods, 0);
    if (!rates) continue;
    const { input, output, cacheWrite, cacheWrite1h } = rates;
    const model = (event.model = `repriced-${input}-${output}`);
    prices.set(model, {
      model,
      from: '1970-01-01',
      perMillion: { input, output, cacheWrite, cacheWrite1h, cacheRead: input / 20 },
    });
  }
  return [...prices.values()];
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
