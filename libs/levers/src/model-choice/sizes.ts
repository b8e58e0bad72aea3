/** Every vendor has a large, a medium and a small model, so one value serves all agents. The smallest is first. */
export const modelSizes = ['small', 'medium', 'large'];

/** One of the models that an agent offers from one provider. Prices are by input, cache read and output. */
export interface OfferedModel {
  id: string;
  released: string;
  prices: number[];
}

/** Each vendor's coding models by size, the smallest first. Variants for speed, speech or images match none. */
const ladders = [
  ['haiku', 'sonnet', 'opus', 'fable'].map((family) => new RegExp(`claude-${family}-(?!.*(fast|thinking|:free))`)),
  [/gpt-[5-9][\d.]*-(mini|luna)$/, /gpt-[5-9][\d.]*(-sol|-terra|-codex)?$/, /gpt-[\d.]+-astra$/],
  [/gemini-[\d.]+-flash-lite$/, /gemini-[\d.]+-flash(-preview)?$/, /gemini-[\d.]+-pro(-preview(-customtools)?)?$/],
];

/** A model's place among its vendor's, counted as in `modelSizes`. It is -1 for one of no known size. */
export const rankOf = (id: string): number =>
  Math.max(...ladders.map((ladder) => ladder.findIndex((size) => size.test(id))));

/** The newest model of a size that is cheaper than `own`, from the same vendor. */
export function cheaperModel(own: string, rank: number, offered: readonly OfferedModel[]): string | undefined {
  const size = ladders.find((ladder) => ladder.some((each) => each.test(own)))?.[rank];
  const ownPrices = offered.find(({ id }) => id === own)?.prices ?? [];
  // What comes before the name may be a region, which the organisation has chosen.
  const prefixOf = (id: string): string => id.replace(/(claude|gpt|gemini)-.*/, '');
  const isCheaper = ({ prices }: OfferedModel): boolean =>
    prices.every((price, at) => price <= (ownPrices[at] ?? 0)) &&
    prices.some((price, at) => price < (ownPrices[at] ?? 0));
  return offered
    .filter((model) => size?.test(model.id) && prefixOf(model.id) === prefixOf(own) && isCheaper(model))
    .sort((a, b) => b.released.localeCompare(a.released) || a.id.length - b.id.length)[0]?.id;
}
