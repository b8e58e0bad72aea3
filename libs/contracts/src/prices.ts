import { z } from 'zod';
import { nameSchema, timeSchema } from './names';

const rate = z.number().min(0).max(1e6);
const lacking = 'Without it, a request that has such tokens is unpriced.';

const ownRatesSchema = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate.optional().describe(lacking),
  cacheWrite: rate.optional().describe(`For 5 minutes. ${lacking}`),
  cacheWrite1h: rate.optional().describe(lacking),
});
export type OwnRates = z.infer<typeof ownRatesSchema>;

export const ownPriceSchema = z
  .strictObject({
    model: nameSchema.describe('As reports name it, or as one agent spells it; `*` stands for any characters.'),
    variant: nameSchema
      .optional()
      .describe('A tier or speed, such as `flex` or `fast`. The price then holds for such requests alone.'),
    from: z.iso.date().describe('The first day, in UTC, on which it applies. Earlier days keep their price.'),
    discount: z.number().min(0).max(1).optional().describe('The share taken off the list price.'),
    perMillion: ownRatesSchema.optional().describe('Dollars per million tokens.'),
    longContext: ownRatesSchema.optional().describe("Likewise, for prompts in the list price's long-context tier."),
  })
  .refine((price) => (price.discount === undefined) !== (price.perMillion === undefined), {
    error: 'give either discount or perMillion',
  })
  .refine((price) => price.perMillion ?? !price.longContext, { error: 'longContext needs perMillion' });
export type OwnPrice = z.infer<typeof ownPriceSchema>;

/** A new price replaces the one for the same model, variant and first day. */
export function samePriceSlot(one: OwnPrice, other: OwnPrice): boolean {
  return one.model === other.model && one.variant === other.variant && one.from === other.from;
}

/** The token classes for which a price may have no rate. */
export const cacheClasses = ['cacheRead', 'cacheWrite', 'cacheWrite1h'] as const;
export type CacheClass = (typeof cacheClasses)[number];

const ratesSchema = z.object({
  input: rate,
  cacheRead: rate,
  cacheWrite: rate,
  cacheWrite1h: rate,
  output: rate,
  lacks: z.array(z.enum(cacheClasses)).optional().describe('The classes whose rate is only a stand-in.'),
});
/** Dollars per million tokens of each class. */
export type Rates = z.infer<typeof ratesSchema>;

const periodSchema = z.object({
  from: timeSchema.optional(),
  daily: z.object({ start: z.int(), end: z.int() }).optional().describe('Milliseconds since midnight, UTC.'),
  bySize: z.array(z.object({ above: z.number(), rates: ratesSchema })).describe('The largest prompts first.'),
});
export type Period = z.infer<typeof periodSchema>;

const modelIdSchema = z.object({ model: z.string(), provider: z.string().optional() });
/** A model as a trace names it. */
export type ModelId = z.infer<typeof modelIdSchema>;

export const listPriceSchema = z.object({
  periods: z.array(periodSchema).describe('The newest first. Empty for a model that the list lacks.'),
  variants: z.record(z.string(), rate).describe('By tier or speed: how many times the standard price it costs.'),
  regional: rate.describe('Likewise, for inference that is confined to a region.'),
});
export type ListPrice = z.infer<typeof listPriceSchema>;

const modelPriceSchema = z.object({
  ...modelIdSchema.shape,
  ...listPriceSchema.shape,
  own: z.array(ownPriceSchema).describe("Those of the organisation's prices that match the model."),
});
/** All that prices one model's requests. */
export type ModelPrice = z.infer<typeof modelPriceSchema>;

/** Each replaces the last, and applies to the whole stream, earlier events included. */
export const pricesAdoptedSchema = z.object({
  type: z.literal('prices-adopted'),
  listedAt: timeSchema.describe(
    'The date of the price list. A recorder with an older one only fills in what is missing.',
  ),
  prices: z.array(modelPriceSchema),
});
export type PricesAdopted = z.infer<typeof pricesAdoptedSchema>;

export const unpricedSchema = z.object({
  model: z.string(),
  tokens: z.int(),
  variant: z.string().optional().describe('The tier or speed that has no price, where the model has one.'),
  lacks: z
    .array(z.enum(cacheClasses))
    .optional()
    .describe("The rates that these requests need and the model's price lacks."),
});
export type Unpriced = z.infer<typeof unpricedSchema>;
