import type { Digest, Turn } from '@economizer/contracts/digest';
import type { ModelId, Rates } from '@economizer/contracts/prices';
import { currentPrices, type PriceFinder } from './finder';
import { dollarsAt, lackingRate, listRates, ratesAt, type Service, type Terms, usualRates } from './rates';
import { reportedRates, type ReportedRates } from './reported';
import { isPlaceholder, promptSize } from './usage';

export interface Pricing extends Terms {
  priceOf: PriceFinder;
  /** Stands in where a model has no price. */
  reported?: ReportedRates;
}

export type Request = ModelId & Service & Pick<Turn, 'usage' | 'requests' | 'reportedUsd'>;

export function timeOf(task: Digest): number | undefined {
  return task.startedAt ?? task.turns[0]?.at ?? task.endedAt;
}

/** A task is priced as of its start. */
export function pricingOf(task: Digest, priceOf: PriceFinder): Pricing {
  const subscription = task.billing === 'subscription';
  return { at: timeOf(task), subscription, priceOf, reported: reportedRates(task.turns) };
}

/** The newest list prices, for a command that runs on the user's machine. */
const listPricing = (): Pricing => ({ priceOf: currentPrices() });

/** Null where the request is unpriced. */
export function ratesOf(request: Request, pricing: Pricing): Rates | null {
  const rates = ratesAt(pricing.priceOf(request), request, promptSize(request), pricing) ?? pricing.reported?.(request);
  return rates && !lackingRate(rates, request.usage) ? rates : null;
}

/** The dollars of one request, or null where it is unpriced. */
export function costOf(request: Request, pricing = listPricing()): number | null {
  if (isPlaceholder(request)) return 0;
  const rates = ratesOf(request, pricing);
  return rates && dollarsAt(rates, request.usage);
}

/** The cost of those that have a price, and how many have none. */
export function billOf(requests: readonly Request[], pricing = listPricing()): { usd: number; unpriced: number } {
  const bill = { usd: 0, unpriced: 0 };
  for (const request of requests) {
    const cost = costOf(request, pricing);
    if (cost === null) bill.unpriced += 1;
    else bill.usd += cost;
  }
  return bill;
}

/** Null where any of them is unpriced. */
export function costOfAll(requests: readonly Request[], pricing?: Pricing): number | null {
  const { usd, unpriced } = billOf(requests, pricing);
  return unpriced > 0 ? null : usd;
}

/** The cost of those that have a price. */
export function pricedCost(requests: readonly Request[], pricing?: Pricing): number {
  return billOf(requests, pricing).usd;
}

/**
 * Signed. An unpriced request adds nothing to either side, so the caller reports those apart. A change that loses or
 * gains a price would pass for a saving or a loss of the whole request, so it counts for nothing.
 */
export function savedUsd(without: readonly Request[], withLever: readonly Request[], pricing?: Pricing): number {
  if (without === withLever) return 0;
  const [before, after] = [billOf(without, pricing), billOf(withLever, pricing)];
  return before.unpriced === after.unpriced ? before.usd - after.usd : 0;
}

/** For choosing between values, which must be done also for a model whose prices nobody has given. No report shows it. */
export function comparableCost(requests: readonly Request[], pricing: Pricing): number {
  let usd = 0;
  for (const request of requests) {
    if (isPlaceholder(request)) continue;
    const price = pricing.priceOf(request);
    const rates = ratesAt(price, request, promptSize(request), pricing);
    const isComplete = rates && (!rates.lacks || (price.own.length === 0 && !lackingRate(rates, request.usage)));
    usd += dollarsAt(isComplete ? rates : usualRates, request.usage);
  }
  return usd;
}

/** Whether writing to the cache for an hour has a price of its own. A model too new for the list is taken to have one. */
export function hasHourlyCache(model: ModelId, { priceOf }: Pricing): boolean {
  const rates = listRates(priceOf(model).periods, 0);
  return !rates || rates.cacheWrite1h !== rates.cacheWrite;
}
