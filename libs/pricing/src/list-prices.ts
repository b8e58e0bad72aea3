import { dayMs } from '@economizer/contracts/day';
import type { Usage } from '@economizer/contracts/trace';
import { calcPrice, type ConditionalPrice, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import { shipped } from './shipped';

/** Dollars per million tokens of each class. */
export type Rates = Usage;

interface Period {
  holds(at: number): boolean;
  /** Largest prompts first. */
  tiers: { above: number; rates: Rates }[];
}

/** A model's list prices, in a form that costs nothing to consult for each request. */
interface PriceList {
  /** Newest first. */
  periods: Period[];
  /** The prompt sizes above which any period has another price, largest first. */
  thresholds: number[];
  byTimeOfDay: boolean;
}

/** Model names come from traces, so the cache has a bound. */
const cacheSize = 1_000;
const cache = new Map<string, PriceList | null>();

export function priceListOf(model: string): PriceList | null {
  let list = cache.get(model);
  if (list === undefined) {
    const info = findModel(model.toLowerCase());
    list = info ? priceList(info) : null;
    if (cache.size >= cacheSize) cache.clear();
    cache.set(model, list);
  }
  return list;
}

/** Without a time, the newest price applies. */
export function listRates({ periods }: PriceList, promptSize: number, at: number | undefined): Rates | null {
  const period = at === undefined ? periods[0] : (periods.find((each) => each.holds(at)) ?? periods.at(-1));
  return period?.tiers.find(({ above }) => promptSize > above)?.rates ?? null;
}

/** Harnesses put a route before the name (`vertex_ai/gemini-3-pro`), and Bedrock has names of its own. */
function findModel(model: string): ModelInfo | undefined {
  const name = model.slice(model.lastIndexOf('/') + 1);
  const route = /^@?([^/]+)\/(.+)$/.exec(model);
  const found =
    (route && calcPrice({}, route[2] ?? name, { providerId: route[1] })) ??
    calcPrice({}, name) ??
    calcPrice({}, name, { provider: shipped }) ??
    (/^(\w+\.){1,2}[a-z]/.test(name) ? calcPrice({}, name, { providerId: 'aws' }) : null);
  return found?.model;
}

function priceList({ prices }: ModelInfo): PriceList | null {
  const conditional = Array.isArray(prices) ? prices : [{ prices }];
  // An entry with no price per token is not free: its price is unknown.
  if (conditional.every((each) => each.prices.input_mtok === undefined)) return null;
  const periods = conditional.map((each) => ({ holds: condition(each), tiers: tiersOf(each.prices) })).reverse();
  const thresholds = new Set(periods.flatMap(({ tiers }) => tiers.map(({ above }) => above)));
  return {
    periods,
    thresholds: [...thresholds].filter((above) => above > 0).sort((a, b) => b - a),
    byTimeOfDay: conditional.some(({ constraint }) => constraint?.type === 'time_of_date'),
  };
}

function condition({ constraint }: ConditionalPrice): Period['holds'] {
  if (!constraint) return () => true;
  if (constraint.type === 'start_date') {
    const start = Date.parse(constraint.start_date);
    return (at) => at >= start;
  }
  const timeOfDay = (time: string): number => (Date.parse(`1970-01-02T${time}`) + dayMs) % dayMs;
  const [start, end] = [timeOfDay(constraint.start_time), timeOfDay(constraint.end_time)];
  return (at) => (end < start ? at % dayMs >= start || at % dayMs < end : at % dayMs >= start && at % dayMs < end);
}

function tiersOf(prices: ModelPrice): Period['tiers'] {
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  return [...new Set([-1, ...starts])]
    .sort((a, b) => b - a)
    .map((above) => {
      const rate = (key: string): number | undefined => {
        const price = prices[`${key}_mtok`];
        if (typeof price !== 'object') return price;
        return price.tiers.findLast(({ start }) => start <= above)?.price ?? price.base;
      };
      const rates = completeRates({
        input: rate('input') ?? 0,
        output: rate('output') ?? 0,
        cacheRead: rate('cache_read'),
        cacheWrite: rate('cache_write'),
        cacheWrite1h: rate('cache_write_1h'),
      });
      return { above, rates };
    });
}

/** A class with no price of its own costs what the wider class does. */
export function completeRates(rates: Pick<Rates, 'input' | 'output'> & Partial<Rates>): Rates {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = cacheWrite } = rates;
  return { input, cacheRead, cacheWrite, cacheWrite1h, output };
}
