import type { ModelId, ModelPrice, OwnPrice } from '@economizer/contracts/prices';
import { listPriceOf } from './list-prices';
import { matchesModel } from './names';

export type PriceFinder = (id: ModelId) => ModelPrice;

export const isSameModel = (a: ModelId, b: ModelId): boolean => a.model === b.model && a.provider === b.provider;

/** Asks `find` once for each model, since a simulation prices every request many times. */
export function memoizedByModel<Found extends ModelId>(find: (id: ModelId) => Found): (id: ModelId) => Found {
  const byModel = new Map<string, Found[]>();
  return ({ model, provider }) => {
    const known = byModel.get(model) ?? [];
    for (const price of known) if (price.provider === provider) return price;
    const price = find({ model, ...(provider !== undefined && { provider }) });
    byModel.set(model, [...known, price]);
    return price;
  };
}

/**
 * Today's prices: the organisation's own, over the list prices that a stream has adopted or else the installed ones.
 * No rule may use this, since it changes with the release.
 */
export function currentPrices(own: readonly OwnPrice[] = [], adopted: readonly ModelPrice[] = []): PriceFinder {
  return memoizedByModel((id) => ({
    ...id,
    ...(adopted.find((each) => isSameModel(each, id) && each.periods.length > 0) ?? listPriceOf(id)),
    own: own.filter(({ model }) => matchesModel(model, id.model, id.provider)),
  }));
}
