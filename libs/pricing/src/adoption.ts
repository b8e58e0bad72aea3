import type { Digest } from '@economizer/contracts/digest';
import type { ModelId, ModelPrice, OwnPrice, PricesAdopted } from '@economizer/contracts/prices';
import { currentPrices, isSameModel, type PriceFinder, memoizedByModel } from './finder';
import { listedAt, listPriceOf } from './list-prices';

// Rules price only from what their stream has adopted, so that a rebuild on any release equals live state.

/** What a learner holds of prices. */
export interface AdoptedPrices extends Omit<PricesAdopted, 'type'> {
  /** The number of the event that they came from. */
  seq: number;
  /** Models that were looked up and are not adopted yet. The recorder adopts them. */
  wanted: ModelId[];
}

/** Model names come from traces, so a stream adopts only so many. */
const mostModels = 500;

export function noPrices(): AdoptedPrices {
  return { seq: 0, listedAt: 0, prices: [], wanted: [] };
}

export function modelsOf(tasks: readonly Digest[]): ModelId[] {
  const models = new Set<ModelId>();
  const once = memoizedByModel((id) => id);
  for (const { turns } of tasks) for (const turn of turns) models.add(once(turn));
  return [...models];
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const finders = new WeakMap<AdoptedPrices, PriceFinder>();

/** A model that is not adopted is unpriced, and is added to those wanted. */
export function adoptedPrices(adopted: AdoptedPrices): PriceFinder {
  const { prices, wanted } = adopted;
  const find: PriceFinder = (id) => {
    const price = prices.find((each) => isSameModel(each, id));
    if (!price && prices.length + wanted.length < mostModels && !wanted.some((each) => isSameModel(each, id)))
      wanted.push(id);
    return price ?? { ...id, periods: [], variants: {}, regional: 1, own: [] };
  };
  const finder = finders.get(adopted) ?? memoizedByModel(find);
  finders.set(adopted, finder);
  return finder;
}

/** Whether the event gives another price to a model that may have been priced already. */
export function reprices({ prices, wanted }: AdoptedPrices, event: PricesAdopted): boolean {
  const next = (id: ModelId): ModelPrice | undefined => event.prices.find((each) => isSameModel(each, id));
  return prices.some((price) => !isSame(price, next(price))) || wanted.some(next);
}

/** The event that brings a stream's prices up to date and covers the models `used`, if one is needed. */
export function pricesDue(
  last: Omit<PricesAdopted, 'type'>,
  used: readonly ModelId[],
  own: readonly OwnPrice[],
): PricesAdopted | undefined {
  // Replicas may hold lists of different days, and a price that a newer list has dropped is still the one that was billed.
  const isOlder = listedAt() < last.listedAt;
  const kept = last.prices.filter((price) => isOlder || listPriceOf(price).periods.length === 0);
  const priceOf = currentPrices(own, kept);
  const prices = new Set<ModelPrice>();
  for (const id of [...last.prices, ...used]) if (prices.size < mostModels) prices.add(priceOf(id));
  if (isSame([...prices], last.prices)) return undefined;
  return { type: 'prices-adopted', listedAt: Math.max(listedAt(), last.listedAt), prices: [...prices] };
}
