import type { Digest, Turn } from '@economizer/contracts/digest';
import type { LedgerSettings, OwnPrice } from '@economizer/contracts/ledger';
import { matchesPattern } from '@economizer/contracts/repository';
import type { Usage } from '@economizer/contracts/trace';
import { completeRates, listRates, priceListOf, type Rates } from './list-prices';
import { addUsage, noUsage, promptSize } from './usage';

export interface Pricing {
  /** Without a time, the newest prices apply. */
  at?: number;
  own?: readonly OwnPrice[];
  /** Use under a subscription is shown at list price: an own price only stands in for a missing one. */
  subscription?: boolean;
}

export type Request = Pick<Turn, 'model' | 'usage' | 'requests'>;

export function timeOf(task: Digest): number | undefined {
  return task.startedAt ?? task.turns[0]?.at ?? task.endedAt;
}

/** A task is priced as of its start. */
export function pricingOf(task: Digest, settings: Pick<LedgerSettings, 'prices'>): Pricing {
  return { at: timeOf(task), own: settings.prices, subscription: task.billing === 'subscription' };
}

/** The rates for a prompt of this size, or null for a model with no known price. */
export function ratesOf(model: string, size: number, { at, own = [], subscription }: Pricing = {}): Rates | null {
  const list = priceListOf(model);
  const listed = list && listRates(list, size, at);
  if (own.length === 0 || (subscription && listed)) return listed;
  // A discount needs a list price, and must not hide the price that was given for a model without one.
  const price = ownPriceOf(model, listed ? own : own.filter(({ perMillion }) => perMillion), at);
  if (!price) return listed;
  if (!price.perMillion) return listed && addUsage(noUsage(), listed, 1 - (price.discount ?? 0));
  const isLong = list !== null && listed !== listRates(list, 0, at);
  return completeRates((isLong ? price.longContext : undefined) ?? price.perMillion);
}

/** The newest in force; of two from the same day, the later in the list. */
function ownPriceOf(model: string, own: readonly OwnPrice[], at = Infinity): OwnPrice | undefined {
  let newest: OwnPrice | undefined;
  for (const price of own) {
    if (!matchesPattern(price.model.toLowerCase(), model.toLowerCase()) || Date.parse(price.from) > at) continue;
    if (!newest || price.from >= newest.from) newest = price;
  }
  return newest;
}

export function dollarsAt(rates: Rates, usage: Usage): number {
  const perMillion =
    usage.input * rates.input +
    usage.cacheRead * rates.cacheRead +
    usage.cacheWrite * rates.cacheWrite +
    usage.cacheWrite1h * rates.cacheWrite1h +
    usage.output * rates.output;
  return perMillion / 1e6;
}

/** The dollars of one request, or null where its model is unpriced. */
export function costOf(request: Request, pricing?: Pricing): number | null {
  const size = promptSize(request);
  // Agents log placeholder requests, under made-up model names, that used nothing.
  if (size === 0 && request.usage.output === 0) return 0;
  const rates = ratesOf(request.model, size, pricing);
  return rates && dollarsAt(rates, request.usage);
}

/** Null where any of them is unpriced. */
export function costOfAll(requests: readonly Request[], pricing?: Pricing): number | null {
  let total = 0;
  for (const request of requests) {
    const cost = costOf(request, pricing);
    if (cost === null) return null;
    total += cost;
  }
  return total;
}

/** Signed. An unpriced request adds nothing to either side, so the caller reports those apart. */
export function savedUsd(without: readonly Request[], withLever: readonly Request[], pricing?: Pricing): number {
  return without === withLever ? 0 : pricedCost(without, pricing) - pricedCost(withLever, pricing);
}

/** The proportions that most of Anthropic's models share. */
const usualRates = { input: 5, cacheRead: 0.5, cacheWrite: 6.25, cacheWrite1h: 10, output: 25 };

/** For choosing between values, which must be done also for a model whose prices nobody has given. No report shows it. */
export function comparableCost(requests: readonly Request[], pricing: Pricing): number {
  return requests.reduce((sum, request) => {
    const rates = ratesOf(request.model, promptSize(request), pricing);
    const isComplete = rates && (rates.cacheWrite1h > rates.cacheWrite || priceListOf(request.model));
    return sum + dollarsAt(isComplete ? rates : usualRates, request.usage);
  }, 0);
}

/** Whether writing to the cache for an hour has a price of its own. A model too new for the list is taken to have one. */
export function hasHourlyCache(model: string): boolean {
  const rates = ratesOf(model, 0);
  return !rates || rates.cacheWrite1h !== rates.cacheWrite;
}

/** The cost of those that have a price. */
export function pricedCost(requests: readonly Request[], pricing?: Pricing): number {
  return requests.reduce((sum, request) => sum + (costOf(request, pricing) ?? 0), 0);
}
