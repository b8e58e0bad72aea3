import { z } from 'zod';
import { actorIdSchema, nameSchema, patternSchema, timeSchema } from './names';

/** In place of an actor: the same amount for each person. */
export const eachPerson = '*';

const labelSchema = z.string().trim().pipe(nameSchema);

/** Whose spend a budget counts. It has one of these fields, or none for the whole organisation. */
export const scopeSchema = z.object({
  team: labelSchema.optional(),
  repos: patternSchema.optional(),
  workload: labelSchema.optional(),
  actor: z
    .string()
    .refine((actor) => actor === eachPerson || actorIdSchema.safeParse(actor).success, "must be an actor's id, or `*`")
    .optional()
    .describe('One actor, or `*` for each person who has no budget of their own.'),
});
export type Scope = z.infer<typeof scopeSchema>;

export const budgetSchema = scopeSchema.extend({
  monthlyUsd: z
    .number('must be an amount in dollars')
    .min(0.01, 'must be at least one cent')
    .max(1e9, 'must be at most a billion dollars')
    .describe('For each calendar month, in UTC.'),
  cap: z.boolean().describe('Once it is spent, new headless runs are refused. Otherwise it only warns.'),
});
export type Budget = z.infer<typeof budgetSchema>;

/** In the organisation's stream. */
export const budgetEventSchemas = [
  z.object({ type: z.literal('budget-set'), budget: budgetSchema }),
  z.object({ type: z.literal('budget-removed'), scope: scopeSchema }),
] as const;

export const forecastSchema = z
  .object({
    usd: z.number().describe('If the rest of the month costs as much a day as the last days did, today included.'),
    pessimisticUsd: z.number().describe('If each day costs as much as the dearest of those, or as today.'),
    days: z.int().describe('How many whole days it rests on; at most 7.'),
  })
  .describe("An estimate of the month's total.");
export type Forecast = z.infer<typeof forecastSchema>;

const spendSchema = z.object({
  spentUsd: z.number().describe('Metered spend that has a price. With unpriced requests, the real spend is higher.'),
  unpricedRequests: z.int(),
});

/** A budget and this month's spend. A budget for each person has one of these for each actor. */
export const standingSchema = z.object({
  ...budgetSchema.shape,
  ...spendSchema.shape,
  subscriptionUsd: z.number().describe('The list price of work under subscriptions, which is not counted.'),
  forecast: forecastSchema.nullable().describe('Null until the organisation has a whole day of history.'),
});
export type Standing = z.infer<typeof standingSchema>;

const thresholdAlertSchema = standingSchema.extend({
  kind: z.literal('threshold'),
  at: timeSchema,
  percent: z.int().describe('The share of the budget that was reached: 50, 80 or 100.'),
});
export type ThresholdAlert = z.infer<typeof thresholdAlertSchema>;

const runawayAlertSchema = spendSchema.extend({
  kind: z.literal('runaway'),
  at: timeSchema,
  limitUsd: z.number(),
  repo: z.string(),
  actor: z.string(),
  agent: z.string(),
  workload: z.string().optional(),
  task: z.string().describe("The id of the conversation's newest task, which may still have been running."),
});
export type RunawayAlert = z.infer<typeof runawayAlertSchema>;

export const alertSchema = z.discriminatedUnion('kind', [thresholdAlertSchema, runawayAlertSchema]);
export type Alert = z.infer<typeof alertSchema>;
