import { z } from 'zod';
import { curvePointSchema, evidenceSchema, findingSchema, intervalSchema } from '../ledger';
import { modelPurposeSchema } from '../models';
import {
  actorIdSchema,
  agentSchema,
  modeSchema,
  nameSchema,
  patternSchema,
  repoSchema,
  taskIdSchema,
  timeSchema,
} from '../names';
import { unpricedSchema } from '../prices';
import { paging } from './paging';
import type { Route } from './route';

const usd = z.number();
const daySchema = z.iso.date({ error: 'must be a day, such as 2026-01-31' });
const monthSchema = z.string().regex(/^\d{4}-(0[1-9]|1[0-2])$/, 'must be a month, such as 2026-01');

const tokensSchema = z
  .object({ input: z.int(), cacheRead: z.int(), cacheWrite: z.int().describe('For any lifetime.'), output: z.int() })
  .describe('In disjoint classes.');

const estimatedSchema = z
  .object({ usd, pessimisticUsd: usd, pessimisticByLever: z.record(z.string(), usd) })
  .describe('The part of `byLever`, and of the sum, that is estimated. Task success is not in it.');
export type Estimated = z.infer<typeof estimatedSchema>;

const computedSchema = z
  .object({
    byLever: z.record(z.string(), usd).describe('Simulated together, against what would otherwise have applied.'),
    toolsUsd: usd.describe('As in `byLever`.'),
    cacheUsd: usd.describe('As in `byLever`.'),
    injectedUsd: usd.describe('The cost of the text that we added.'),
    ownCallsUsd: usd.describe('The cost of our own model calls.'),
    netUsd: usd,
    estimated: estimatedSchema,
  })
  .describe('Arithmetic on recorded runs, for levers really applied. Only `estimated` holds a change in behaviour.');

const potentialSchema = z
  .object({
    unusedToolsUsd: usd.describe('Definitions of tools that a task was offered and never called.'),
    byLever: z.record(z.string(), usd).describe('What the preset `lean` would have saved on top.'),
    cacheLifetimeUsd: usd.describe('As in `byLever`.'),
    failedTurnsUsd: usd.describe('Turns whose every call was refused or failed, tests and builds apart.'),
    totalUsd: usd,
    estimated: estimatedSchema,
  })
  .describe('Upper bound: what could still have been saved.');

const figuresSchema = z.object({
  tasks: z.int(),
  requests: z.int(),
  tokens: tokensSchema,
  cacheWrite1hTokens: z.int().describe('The part of `tokens.cacheWrite` that was billed at the rate for an hour.'),
  costUsd: usd.nullable().describe("Of the agents' priced requests, metered or not. Null where none has a price."),
  meteredUsd: usd.describe('Cash.'),
  subscriptionUsd: usd.describe('Use under a seat or subscription, at list price.'),
  reportedUsd: usd.describe("The part of `costUsd` that is the agent's own figure, for models with no known price."),
  unpricedRequests: z.int().describe('In no dollar figure. Above 0, the dollars beside it are only a part.'),
  unpricedOwnTokens: z.int().describe('Of our own model calls. Above 0, `ownCallsUsd` and `netUsd` lack their cost.'),
  computed: computedSchema,
  potential: potentialSchema,
});
export type Figures = z.infer<typeof figuresSchema>;

const spendingSchema = z
  .object({
    prefixUsd: usd.describe('System prompt, tool definitions and first message, in every request.'),
    readsUsd: usd,
    toolOutputUsd: usd.describe('Of other calls than reads.'),
    messagesUsd: usd.describe("Later messages, and the model's earlier output, sent again."),
    modelOutputUsd: usd,
    cacheMissesUsd: usd.describe('Paid beyond the read price for text that had been sent before.'),
    failedTasksUsd: usd.describe('Tasks reported as failed. It overlaps the parts above, which add up to the cost.'),
    ownCallsUsd: usd.describe('On top of the cost.'),
  })
  .describe('Where the money goes.');
export type Spending = z.infer<typeof spendingSchema>;

export const missCauses = [
  'pause',
  'tools',
  'systemPrompt',
  'model',
  'messages',
  'compaction',
  'unknown',
  'ourCompaction',
  'ourMask',
] as const;
export type MissCause = (typeof missCauses)[number];

const missesSchema = z
  .array(
    z.object({
      cause: z.enum(missCauses),
      title: z.string(),
      isOurs: z.boolean(),
      usd,
      treatedShare: z.number().nullable().describe('Of the spend under the policy. Null where there is none.'),
      controlShare: z.number().nullable().describe('Likewise in the control group.'),
      remedy: z.string(),
    }),
  )
  .describe('Cache misses by cause. They add up to `cacheMissesUsd`, except that `ourMask` is part of `prefixUsd`.');
export type Misses = z.infer<typeof missesSchema>;

const measuredSchema = evidenceSchema
  .extend({
    status: z.enum(['too-little-data', 'inconclusive', 'saves', 'costs-more']),
    confidence: z.number(),
    savedUsd: intervalSchema.nullable().describe('By the conversations under the policy.'),
    tasksNeeded: z.int().nullable().describe('About how many more. Null with a result, or with no control group.'),
    daysToDecision: z.int().nullable().describe('Those tasks, at the present rate. Null without recent ones.'),
    summary: z.string(),
  })
  .describe('Measured: against the control group, over all time and all tasks of the repositories.');
export type Measured = z.infer<typeof measuredSchema>;

export const filterSchema = z.object({
  repos: patternSchema.default('*'),
  team: nameSchema.optional(),
  actor: actorIdSchema.optional(),
  workload: nameSchema.optional(),
  agent: agentSchema.optional(),
  model: nameSchema.optional(),
  month: monthSchema.optional().describe('A calendar month, in UTC.'),
  from: daySchema.optional().describe('The first day, in UTC. With either bound, tasks with no time are left out.'),
  to: daySchema.optional().describe('The last day. With `from` alone, today.'),
});
export type Filter = z.infer<typeof filterSchema>;

export const groupings = [
  'team',
  'repository',
  'actor',
  'workload',
  'agent',
  'model',
  'day',
  'month',
  'pull-request',
] as const;
export type Grouping = (typeof groupings)[number];
const by = z
  .enum(groupings)
  .describe(
    'Days and months come in order, the others by cost. A pull request counts on the day of its merge, with all the work that led to its commits.',
  );

export const largestPage = 5_000;
const page = paging(50, largestPage);
const total = z.int().describe('Rows on all pages.');

const fallbackSchema = findingSchema.extend({ at: timeSchema });

export const getSavings = {
  method: 'GET',
  path: '/v1/savings',
  summary: "What the caller's repositories spent, where the money went, and what was saved.",
  access: 'viewer',
  query: filterSchema,
  response: figuresSchema.extend({
    repositories: z.int(),
    spending: spendingSchema,
    misses: missesSchema,
    unpriced: z
      .array(unpricedSchema)
      .describe('The models with no known price, those of our own calls among them. The 100 most used.'),
    notes: z.array(z.string()).describe('What else is known to be missing from the totals, or approximate in them.'),
    measured: measuredSchema,
    fallbacks: z.array(z.object({ repo: z.string(), reason: z.string() })),
  }),
} satisfies Route;

const groupSchema = figuresSchema.extend({
  key: z.string().nullable().describe('Null where unknown.'),
  name: z.string().optional().describe("An actor's, where the setting `ledger.showNames` is on."),
});
export type Group = z.infer<typeof groupSchema>;

export const listTotals = {
  method: 'GET',
  path: '/v1/savings/totals',
  summary: 'Totals by one grouping. A task counts under the model it began with.',
  access: 'viewer',
  query: filterSchema.extend({ by, ...page }),
  response: z.object({ by, total, rows: z.array(groupSchema) }),
} satisfies Route;

export const exportTotals = {
  method: 'GET',
  path: '/v1/savings/totals.csv',
  summary: 'All rows of the totals, as CSV that names its filters and in which no cell can be a formula.',
  access: 'viewer',
  query: filterSchema.extend({ by }),
  response: z.string(),
  contentType: 'text/csv; charset=utf-8',
} satisfies Route;

const ownFilterSchema = filterSchema.omit({ actor: true });

export const listOwnTotals = {
  method: 'GET',
  path: '/v1/savings/mine',
  summary: "The caller's own spend: in all, and by one grouping.",
  access: ['adapter', 'viewer'],
  query: ownFilterSchema.extend({ by: by.default('repository'), ...page }),
  response: listTotals.response.extend({ actor: z.string(), all: figuresSchema }),
} satisfies Route;

export const exportOwnTotals = {
  ...exportTotals,
  path: '/v1/savings/mine.csv',
  summary: "All rows of the caller's own spend, as CSV.",
  access: listOwnTotals.access,
  query: ownFilterSchema.extend({ by: by.default('repository') }),
} satisfies Route;

const rankedSchema = figuresSchema.extend({
  repo: z.string(),
  measured: measuredSchema,
  fallback: z.string().nullable(),
});
export type Ranked = z.infer<typeof rankedSchema>;

export const rankRepositories = {
  method: 'GET',
  path: '/v1/savings/repositories',
  summary: 'Repositories, ranked by what could still have been saved.',
  access: 'viewer',
  query: filterSchema.extend(page),
  response: z.object({ total, rows: z.array(rankedSchema) }),
} satisfies Route;

export const exportRanking = {
  ...exportTotals,
  path: '/v1/savings/repositories.csv',
  summary: 'All rows of the ranking, as CSV.',
  query: filterSchema,
} satisfies Route;

const valueReportSchema = z.object({
  lever: z.string(),
  agent: z.string(),
  mode: modeSchema,
  tasks: z.int(),
  baseline: z.string().describe('The value against which the others are compared.'),
  savings: z
    .record(z.string(), z.number())
    .describe("By value: the share of recent tasks' cost that it saves; signed."),
});
export type ValueReport = z.infer<typeof valueReportSchema>;

export const getRepositorySavings = {
  method: 'GET',
  path: '/v1/savings/repository',
  summary: "A repository's cumulative saving over its tasks, its evidence on each lever's values, and any fallback.",
  access: 'viewer',
  query: z.object({ repo: repoSchema }),
  response: z.object({
    repo: z.string(),
    curve: z.array(curvePointSchema).describe('Running totals at up to 100 points.'),
    values: z.array(valueReportSchema),
    cache: z.array(
      z.object({
        agent: z.string(),
        mode: modeSchema,
        tasks: z.int(),
        advantage: z.number().describe("The share of recent tasks' cost under 1 hour that 5 minutes saves; signed."),
      }),
    ),
    measured: measuredSchema,
    fallback: fallbackSchema.nullable(),
  }),
} satisfies Route;

export const getTaskCost = {
  method: 'GET',
  path: '/v1/tasks/:id/cost',
  summary: "The cost of each of a task's turns, and of the model calls that we made for it. Null means unpriced.",
  access: 'viewer',
  params: z.object({ id: taskIdSchema }),
  response: z.object({
    costUsd: usd.nullable(),
    turnsUsd: z.array(usd.nullable()).describe("In the order of the digest's turns."),
    notes: z.array(z.string()).describe('What is known to be missing from the cost, or approximate in it.'),
    ownCalls: z.array(
      z.object({ purpose: modelPurposeSchema, model: z.string(), at: timeSchema, usd: usd.nullable() }),
    ),
  }),
} satisfies Route;

export const liftFallback = {
  method: 'POST',
  path: '/v1/savings/lift-fallback',
  summary: 'Serve a repository its policy again. Only new conversations can then cause another fallback.',
  access: 'admin',
  body: z.object({ repo: repoSchema }),
  response: z.object({ repo: z.string(), head: z.int() }),
} satisfies Route;
