import { dayMs } from '@economizer/format/day';
import { type ListPrice, listPriceSchema, type ModelId, type Period } from '@economizer/contracts/prices';
import {
  calcPrice,
  type ConditionalPrice,
  type ModelInfo,
  type ModelPrice,
  type Provider,
  REMOTE_DATA_JSON_URL,
  updatePrices,
} from '@pydantic/genai-prices';
import { bedrockRegion, lastPart, modelName } from './names';
import { completeRates, scaled } from './rates';
import { makersRules, shipped, shippedAt } from './shipped';

// The price list that is installed in this process: the library's, and ours where that lacks a model.

/** Model names come from traces, so the cache has a bound. */
const cacheSize = 1_000;
const cache = new Map<string, ListPrice>();
let installedAt = shippedAt;

export const listedAt = (): number => installedAt;

/** Replaces the library's list by what `download` gives for its address. The old one stays where this rejects. */
export async function refreshList(download: (url: string) => Promise<unknown>, at: number): Promise<void> {
  const providers = await download(REMOTE_DATA_JSON_URL);
  if (!Array.isArray(providers) || providers.length === 0) throw new Error('That is no list of providers.');
  updatePrices(({ setProviderData }) => setProviderData(providers as Provider[]));
  cache.clear();
  installedAt = at;
}

export function listPriceOf({ model, provider = '' }: ModelId): ListPrice {
  const key = `${provider}\n${model}`;
  let price = cache.get(key);
  if (!price) {
    price = resolve(model.toLowerCase(), provider);
    if (cache.size >= cacheSize) cache.clear();
    cache.set(key, price);
  }
  return price;
}

const localRunners = /ollama|lm[-_]?studio|llama[-_.]?cpp|vllm|mlx|^local|^oss$/;
/** What marks a faster build of a model, or a smaller one that people run themselves. */
const variantMarks = /:[a-z\d][\w.-]+$|-(?:fast|turbo|highspeed|lightning|distill|gguf|mlx|awq|gptq|\dbit)\b/;
const free = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

function resolve(model: string, provider: string): ListPrice {
  const name = modelName(model);
  const rules = makersRules(name);
  const unknown = { ...rules, periods: [] };
  if (/[:-]free$/.test(name)) return { ...rules, periods: [{ bySize: [{ above: -1, rates: free }] }] };
  if ([provider, ...model.split('/').slice(0, -1)].some((route) => localRunners.test(route))) return unknown;

  const hosted = findAtHost(model, provider);
  const info = hosted ?? findAtMaker(lastPart(model)) ?? findAtMaker(name);
  // The library matches many models by how their name begins, which would give a variant its base price.
  const variant = variantMarks.exec(name)?.[0];
  const isBase = variant !== undefined && !info?.id.toLowerCase().includes(variant);
  let factor = !isBase ? 1 : variant === '-fast' ? rules.variants.fast : undefined;
  if (!info || factor === undefined) return unknown;

  // A Bedrock name tells its region, so the surcharge belongs in its rates. Bedrock's own list has it there.
  const region = bedrockRegion(lastPart(model));
  if (region !== undefined && region !== 'global' && !hosted) factor *= rules.regional;
  const { success, data } = listPriceSchema.safeParse({
    periods: periodsOf(info, factor),
    variants: { ...rules.variants, ...variantsOf(info), ...(variant === '-fast' && { fast: 1 }) },
    regional: region === undefined ? rules.regional : 1,
  });
  return success ? data : unknown;
}

/** The provider that served it may have a price of its own. */
function findAtHost(model: string, provider: string): ModelInfo | undefined {
  const [, route, routed] = /^@?([^/]+)\/(.+)$/.exec(model) ?? [];
  const name = lastPart(model);
  const at = (providerId: string | undefined, id = model): ModelInfo | undefined =>
    providerId ? calcPrice({}, id, { providerId })?.model : undefined;
  if (/^([a-z-]+\.){1,2}[a-z]/.test(name)) return at('aws', name);
  return at(provider) ?? at(route, routed);
}

function findAtMaker(name: string): ModelInfo | undefined {
  return (calcPrice({}, name) ?? calcPrice({}, name, { provider: shipped }))?.model;
}

const conditionalOf = ({ prices }: ModelInfo): ConditionalPrice[] => (Array.isArray(prices) ? prices : [{ prices }]);

function periodsOf(info: ModelInfo, factor: number): Period[] {
  const conditional = conditionalOf(info);
  // An entry with no price per token is not free: its price is unknown.
  if (conditional.every(({ prices }) => prices.input_mtok === undefined)) return [];
  return conditional.map((each) => ({ ...whenOf(each), bySize: bySize(each.prices, factor) })).reverse();
}

function whenOf({ constraint }: ConditionalPrice): Omit<Period, 'bySize'> {
  if (!constraint) return {};
  if (constraint.type === 'start_date') return { from: Date.parse(constraint.start_date) };
  const timeOfDay = (time: string): number => (Date.parse(`1970-01-02T${time}`) + dayMs) % dayMs;
  return { daily: { start: timeOfDay(constraint.start_time), end: timeOfDay(constraint.end_time) } };
}

function rateOf(price: ModelPrice[string], above = -1): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast(({ start }) => start <= above)?.price ?? price.base;
}

function bySize(prices: ModelPrice, factor: number): Period['bySize'] {
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  return [...new Set([-1, ...starts])]
    .sort((a, b) => b - a)
    .map((above) => {
      const rate = (key: string): number | undefined => rateOf(prices[`${key}_mtok`], above);
      const input = rate('input') ?? 0;
      // The list leaves out a rate for reads or writes where the provider bills them as input.
      const rates = completeRates({
        input,
        output: rate('output') ?? 0,
        cacheRead: rate('cache_read') ?? input,
        cacheWrite: rate('cache_write') ?? input,
        cacheWrite1h: rate('cache_write_1h'),
      });
      return { above, rates: scaled(rates, factor) };
    });
}

/** The library dates a tier's price from the day it was checked, so its ratio to the standard price is taken for all time. */
function variantsOf(info: ModelInfo): ListPrice['variants'] {
  const standard = rateOf(conditionalOf(info).at(-1)?.prices.input_mtok);
  return Object.fromEntries(
    (info.price_variants ?? []).flatMap(({ when, prices }) => {
      const [name, input] = [when.service_tier ?? when.processing, rateOf(prices.input_mtok)];
      return name && input && standard ? [[name, input / standard]] : [];
    }),
  );
}
