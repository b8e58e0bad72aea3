import { dayMs } from '@economizer/format/day';
import {
  type CacheClass,
  cacheClasses,
  type ModelPrice,
  type OwnPrice,
  type OwnRates,
  type Period,
  type Rates,
} from '@economizer/contracts/prices';
import type { RequestEvent, Usage } from '@economizer/contracts/trace';
import { addUsage, noUsage } from './usage';

/** How a model was served, where that changes its price. */
export type Service = Pick<RequestEvent, 'tier' | 'speed' | 'region'>;

export interface Terms {
  /** Without a time, the newest prices apply. */
  at?: number;
  /** Use under a subscription is shown at list price: an own price only stands in for a missing one. */
  subscription?: boolean;
}

/** The rates for a prompt of this size, or null where the model, or its tier or speed, has no known price. */
export function ratesAt(price: ModelPrice, service: Service, size: number, { at, subscription }: Terms): Rates | null {
  const base = listRates(price.periods, size, at);
  const variant = service.speed ?? service.tier;
  const regional = service.region === undefined ? 1 : price.regional;
  const factor = variant === undefined ? regional : regional * factorOf(price, variant);
  const listed = base && !Number.isNaN(factor) ? scaled(base, factor) : null;
  if (price.own.length === 0 || (subscription && listed)) return listed;

  // A discount needs a list price, and must not hide the price that was given for a model without one.
  const usable = listed ? price.own : price.own.filter(({ perMillion }) => perMillion);
  const forVariant = variant === undefined ? undefined : newestOf(usable, variant, at);
  const own = forVariant ?? newestOf(usable, undefined, at);
  if (!own) return listed;
  if (!own.perMillion) return listed && scaled(listed, 1 - (own.discount ?? 0));
  const isLong = base !== listRates(price.periods, 0, at);
  const rates = completeRates((isLong ? own.longContext : undefined) ?? own.perMillion);
  if (forVariant) return scaled(rates, regional);
  return Number.isNaN(factor) ? null : scaled(rates, factor);
}

function factorOf({ variants }: ModelPrice, variant: string): number {
  return Object.hasOwn(variants, variant) ? (variants[variant] ?? NaN) : NaN;
}

export function listRates(periods: readonly Period[], size: number, at?: number): Rates | undefined {
  const period = at === undefined ? periods[0] : (periods.find((each) => isInForce(each, at)) ?? periods.at(-1));
  return period?.bySize.find(({ above }) => size > above)?.rates;
}

function isInForce({ from = 0, daily }: Period, at: number): boolean {
  if (!daily) return at >= from;
  const time = at % dayMs;
  return daily.end < daily.start ? time >= daily.start || time < daily.end : time >= daily.start && time < daily.end;
}

/** The newest in force; of two from the same day, the later in the list. */
function newestOf(own: readonly OwnPrice[], variant: string | undefined, at = Infinity): OwnPrice | undefined {
  let newest: OwnPrice | undefined;
  for (const price of own) {
    if (price.variant?.toLowerCase() !== variant || Date.parse(price.from) > at) continue;
    if (!newest || price.from >= newest.from) newest = price;
  }
  return newest;
}

/** A class with no rate is marked, and given that of the wider class so that parts of a priced request add up. */
export function completeRates(given: OwnRates): Rates {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = cacheWrite } = given;
  const lacks = cacheClasses.filter((name) => given[name] === undefined);
  return { input, cacheRead, cacheWrite, cacheWrite1h, output, ...(lacks.length > 0 && { lacks }) };
}

export function scaled(rates: Rates, factor: number): Rates {
  return factor === 1 ? rates : { ...rates, ...addUsage(noUsage(), rates, factor) };
}

/** A class that the usage has and the rates lack, which leaves it unpriced. */
export function lackingRate({ lacks }: Rates, usage: Usage): CacheClass | undefined {
  return lacks?.find((name) => usage[name] !== 0);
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

/** The proportions that most of Anthropic's models share. */
export const usualRates: Rates = { input: 5, cacheRead: 0.5, cacheWrite: 6.25, cacheWrite1h: 10, output: 25 };

/** Rates in the usual proportions, at which this usage costs these dollars. */
export function ratesCosting(usd: number, usage: Usage): Rates {
  return scaled(usualRates, usd / dollarsAt(usualRates, usage));
}
