import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { OwnPrice } from '@economizer/contracts/prices';
import { listPriceOf } from '@economizer/pricing/list-prices';
import { listRates } from '@economizer/pricing/rates';
import { type History, readHistory } from '@economizer/traces/history/history';
import { conversationSet } from '../test/harness/corpus';

export function historyOf(set: string): History['repos'] {
  const folder = conversationSet(set);
  return readHistory(
    readdirSync(folder).map((name) => join(folder, name)),
    {},
  ).repos;
}

/**
 * Each model keeps its own list prices, but a cache read costs a twentieth of input, as on today's default model. The
 * models get new names, since use under a subscription would otherwise stay at its list price.
 */
export function atPresentPrices(repos: History['repos']): OwnPrice[] {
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
