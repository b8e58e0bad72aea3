import { z } from 'zod';
import { commitIdSchema, timeSchema } from './names';
import { ownPriceSchema } from './prices';

const share = (least: number, most: number): z.ZodNumber => z.number().min(least).max(most);

export const ledgerSettingsSchema = z.object({
  controlShare: share(0, 0.5).default(0.1).describe("Conversations that run the agent's defaults."),
  pilotUntil: z.iso
    .date()
    .nullable()
    .default(null)
    .describe('Half of the conversations are controls until this day has passed or the saving is shown.'),
  prices: z
    .array(ownPriceSchema)
    .max(200)
    .default([])
    .describe("The organisation's own prices. Of those that match, the newest in force on a task's day applies."),
  showNames: z
    .boolean()
    .default(false)
    .describe(
      "Keep people's names from their next sign-in, and show viewers, too, who spent what. Only for all repositories at once.",
    ),
  runawayUsd: z
    .number()
    .min(0)
    .default(100)
    .describe('A conversation that has cost this many dollars raises an alert; 0 turns that off.'),
  confidence: share(0.8, 0.999)
    .default(0.95)
    .describe("That a comparison's intervals for cost and success both hold, at every look."),
  minConversations: z.int().min(30).default(30).describe('In each arm, before an interval is given.'),
  weightLimit: z
    .number()
    .min(5)
    .default(20)
    .describe('In a comparison, one conversation counts for at most so many times the mean cost of the others.'),
  outcomeDays: z
    .number()
    .min(1)
    .max(60)
    .default(7)
    .describe('The age at which an interactive conversation has succeeded or not, by its commits.'),
  overrideLimit: share(0.01, 1)
    .default(0.25)
    .describe('A lever is rolled back once people are shown to override it in more than this share of conversations.'),
  plannedSaving: share(0.01, 0.9).default(0.2).describe('The saving for which reports count the tasks still needed.'),
  fallback: z
    .boolean()
    .default(true)
    .describe("Return to the agent's defaults where the policy measurably costs more or succeeds less."),
  successMargin: share(0, 0.5).default(0.05).describe('The success that a promoted lever may lose; 0.05 is 5 points.'),
  promotedHoldout: share(0, 0.5)
    .default(0.05)
    .describe('Conversations that still run without a promoted lever, so that later harm shows.'),
});
export type LedgerSettings = z.infer<typeof ledgerSettingsSchema>;
export const paperLedgerSettings: Partial<LedgerSettings> = { controlShare: 0 };

/** A lever under trial, as an adapter gets it. */
export const trialPolicySchema = z.object({
  id: z.string(),
  lever: z.string(),
  value: z.string().describe('The value on trial, or `learned`. The policy has the one to apply in `values`.'),
  share: z
    .number()
    .describe('Of conversations outside the control group: 0.5 under trial, all but the holdout once promoted.'),
});
export type TrialPolicy = z.infer<typeof trialPolicySchema>;

export const intervalSchema = z.object({ estimate: z.number(), low: z.number(), high: z.number() });
export type Interval = z.infer<typeof intervalSchema>;

export const curvePointSchema = z.object({
  tasks: z.int(),
  costUsd: z.number(),
  savedUsd: z.number().describe('Computed, and net of our own text and model calls.'),
});
export type CurvePoint = z.infer<typeof curvePointSchema>;

const armCountsSchema = z.object({ treated: z.int(), control: z.int() });

const armSharesSchema = z.object({ treated: z.number().nullable(), control: z.number().nullable() });

/** Two arms compared. An interval is null while either arm has too few conversations. */
export const evidenceSchema = z.object({
  conversations: armCountsSchema.describe('With a known price.'),
  withOutcome: armCountsSchema.describe('Conversations with a reported outcome, or one from their commits.'),
  saving: intervalSchema.nullable().describe("As a share of the control arm's cost per conversation."),
  savingPerSolved: intervalSchema.nullable().describe('Likewise, of its cost per solved task.'),
  successChange: intervalSchema.nullable().describe('Treated less control; 0.05 is 5 points.'),
  successRate: armSharesSchema,
  // Decisions that release 0.2.0 stored lack the rest.
  awaitingOutcome: z.int().optional().describe('Interactive conversations that are too young to have one.'),
  untouched: z.int().optional().describe("Conversations that never met the lever's trigger, and are not compared."),
  savingOfBill: intervalSchema
    .nullable()
    .optional()
    .describe('Where `saving` counts only from a trigger on: the same, as a share of the whole bill.'),
  excess: z
    .object({
      conversations: armCountsSchema,
      usd: z.object({ treated: z.number(), control: z.number() }),
      saving: z.number().nullable(),
    })
    .optional()
    .describe('The cost beyond the weight limit, if any, and the estimate of the saving with that cost put back.'),
  interrupted: armSharesSchema.optional().describe('The share of tasks that the person interrupted.'),
  overridden: intervalSchema
    .nullable()
    .optional()
    .describe('In a trial: the share of conversations with the lever in which the person overrode it.'),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const findingSchema = z.object({ reason: z.string(), evidence: evidenceSchema });
export type Finding = z.infer<typeof findingSchema>;

/** What one repository's own evidence showed of one value of a lever. */
export const rulingSchema = findingSchema.extend({
  variant: z.string().describe('The id under which this repository was served the lever.'),
  outcome: z.enum(['harmed', 'proved']),
});
export type Ruling = z.infer<typeof rulingSchema>;

/** In a repository's stream. */
export const ledgerEventSchemas = [
  findingSchema.extend({
    type: z.literal('fallback-started'),
    round: z.int().describe('How many fallbacks had been lifted when the evidence was read.'),
  }),
  z.object({ type: z.literal('fallback-lifted') }),
  rulingSchema.extend({ type: z.literal('variant-ruled') }),
  z.object({
    type: z.literal('pull-request-closed'),
    number: z.int().optional(),
    merged: z.boolean(),
    closedAt: timeSchema,
    commits: z.array(commitIdSchema),
  }),
  z.object({
    type: z.literal('outcomes-due'),
    startedBefore: timeSchema.describe('The conversations that began before this have come of age.'),
    ageMs: z.number(),
  }),
] as const;
export type LedgerEvent = z.infer<(typeof ledgerEventSchemas)[number]>;

export const trialSchema = trialPolicySchema.omit({ share: true }).extend({
  repos: z.string().describe('The pattern of the repositories that take part.'),
  status: z.enum(['running', 'promoted', 'rolled-back', 'stopped']),
  startedAt: timeSchema,
  changedAt: timeSchema.optional(),
  restart: z.string().optional().describe('Why it took the place of an earlier trial of the same lever.'),
  decision: findingSchema.optional().describe('Why it was promoted or rolled back, with the evidence of that moment.'),
});
export type Trial = z.infer<typeof trialSchema>;

/** In the organisation's stream. */
export const trialEventSchemas = [
  z.object({
    type: z.literal('trial-started'),
    trial: trialSchema.pick({ id: true, lever: true, value: true, repos: true }),
  }),
  z.object({ type: z.literal('trial-stopped'), id: z.string() }),
  z.object({ type: z.literal('trial-restarted'), id: z.string(), next: z.string(), reason: z.string() }),
  findingSchema.extend({ type: z.literal('trial-promoted'), id: z.string() }),
  findingSchema.extend({ type: z.literal('trial-rolled-back'), id: z.string() }),
] as const;
export type TrialEvent = z.infer<(typeof trialEventSchemas)[number]>;
