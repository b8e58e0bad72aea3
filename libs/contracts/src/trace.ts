import { z } from 'zod';
import { gapSchema } from './gaps';
import { limits } from './limits';
import {
  agentSchema,
  cacheLifetimeSchema,
  commitIdSchema,
  modeSchema,
  nameSchema,
  repoSchema,
  timeSchema,
} from './names';

const size = z.int().min(0).max(1e9);
const probability = z.number().gt(0).max(1);
const path = z.string().max(limits.pathChars);

export const usageSchema = z
  .object({
    input: size.describe('Neither read from the cache nor written to it.'),
    cacheRead: size,
    cacheWrite: size.describe('Written for 5 minutes, or for an unknown time.'),
    cacheWrite1h: size.default(0).describe('Written for an hour; not part of cacheWrite.'),
    output: size.describe('Reasoning included.'),
  })
  .describe('Tokens, in disjoint classes.');
export type Usage = z.infer<typeof usageSchema>;

const common = {
  at: timeSchema.optional(),
  subagent: nameSchema.optional().describe('Names the thread, for an event outside the main one.'),
};

const usd = z.number().min(0).max(1e6);

export const requestEventSchema = z
  .object({
    type: z.literal('request'),
    ...common,
    id: z
      .string()
      .regex(/^[\w-]{16,64}$/)
      .optional()
      .describe(
        'Equal for a request and its copies, as in a forked conversation. It counts for the first task to send it.',
      ),
    model: nameSchema,
    usage: usageSchema,
    tier: nameSchema.optional().describe('The service tier, unless standard: `flex`, `priority`, `batch`.'),
    speed: nameSchema.optional().describe('Unless standard: `fast`.'),
    region: nameSchema.optional().describe('Where inference was confined to, unless global: `us`.'),
    provider: nameSchema.optional().describe('As the agent names it: `openai`, `bedrock`, `openrouter`, `ollama`.'),
    effort: nameSchema.optional().describe('The reasoning effort: `low`, `high`.'),
    missCause: nameSchema.optional().describe("The provider's reason for a cache miss: `tools_changed`."),
    reportedUsd: usd
      .optional()
      .describe("The cost by the agent's own account. Where it gives only a total, this request's share."),
  })
  .describe('One model request: a turn, timed by when it was sent if that is known. The calls that it made follow it.');
export type RequestEvent = z.infer<typeof requestEventSchema>;

export const entryIdSchema = z
  .string()
  .regex(/^[\da-f]{3}$/)
  .describe('Twelve bits of a hash of the name of a skill or an agent type.');

const callKindSchema = z.enum(['shell', 'read', 'search', 'edit', 'other']);
export type CallKind = z.infer<typeof callKindSchema>;

export const callEventSchema = z
  .object({
    type: z.literal('call'),
    ...common,
    tool: nameSchema.describe('As the agent names it, and as a mask would.'),
    kind: callKindSchema,
    status: z.enum(['ok', 'failed', 'refused']).describe("Refused: the agent's own harness would not run it."),
    exitCode: z.int().optional(),
    command: z.string().max(limits.commandChars).optional().describe('With `…` for each word that was withheld.'),
    folder: path.optional().describe("Where a command ran, relative to the repository's root."),
    paths: z.array(path).max(limits.pathsPerCall).optional().describe('Files read or edited, relative likewise.'),
    excerpt: z.string().max(limits.excerptChars).optional().describe('The lines of output that tell of a failure.'),
    withheldHash: z
      .int()
      .min(0)
      .max(15)
      .optional()
      .describe("Four bits of the names withheld from the excerpt's first line."),
    outputChars: size.default(0).describe('The length of the output that the model was shown.'),
    polled: z.literal(true).optional().describe('It only asked after a command or subagent that was started earlier.'),
    entry: entryIdSchema.optional().describe('The listed skill or agent type that it started.'),
    fingerprint: nameSchema.optional().describe('Within a thread, equal for calls with equal arguments.'),
    failureSet: nameSchema
      .optional()
      .describe('Within a thread, equal for failures that list the same errors or failing tests, and as many.'),
  })
  .describe('One finished tool call.');
export type CallEvent = z.infer<typeof callEventSchema>;

export const catalogToolSchema = z.object({
  name: nameSchema,
  tokens: size.optional().describe('What its definition adds to each request when loaded, if known.'),
  deferred: z.boolean().optional().describe('Offered by name only, until the model asks for it.'),
});
export type CatalogTool = z.infer<typeof catalogToolSchema>;

export const listingSchema = z
  .object({
    tool: nameSchema,
    entries: z
      .array(z.object({ id: entryIdSchema, tokens: size.describe('Of its description; 0 if it has only its name.') }))
      .max(limits.entriesPerListing),
  })
  .describe('The skills or agent types that the model was told a tool can start.');
export type Listing = z.infer<typeof listingSchema>;

const catalogEventSchema = z
  .object({
    type: z.literal('catalog'),
    tools: z.array(catalogToolSchema).max(limits.toolsPerCatalog),
    listings: z.array(listingSchema).max(limits.listings).optional(),
  })
  .describe('The tools that the model was offered; masked ones are not among them.');

export const interventionEventSchema = z
  .object({
    type: z.literal('intervention'),
    ...common,
    action: z.enum(['redirect', 'stop', 'notify']),
    applied: z.boolean().describe('False where the guard only observes, or the agent does not allow it.'),
    reason: z.string().max(limits.excerptChars),
  })
  .describe('What the loop guard decided.');
export type InterventionEvent = z.infer<typeof interventionEventSchema>;

export const compactionEventSchema = z
  .object({
    type: z.literal('compaction'),
    ...common,
    trigger: z.enum(['auto', 'manual', 'idle']).optional().describe('Idle: we asked for it, in or after a pause.'),
    tokensBefore: size.optional().describe('The size of the context, as the agent gives it.'),
    tokensAfter: size.optional().describe('Likewise. Claude Code leaves out the system prompt and the tools.'),
  })
  .describe('The agent replaced its history with a summary.');
export type CompactionEvent = z.infer<typeof compactionEventSchema>;

export const traceEventSchema = z.discriminatedUnion('type', [
  requestEventSchema,
  callEventSchema,
  catalogEventSchema,
  interventionEventSchema,
  compactionEventSchema,
]);
export type TraceEvent = z.infer<typeof traceEventSchema>;

/** Lever names are keys of maps, so they are held to a plain form. */
const leverNameSchema = z.string().regex(/^[a-z][a-z\d-]{0,39}$/);
const leverValueSchema = z.string().max(limits.leverValueChars);
const byLever = <Value extends z.ZodType>(value: Value): z.ZodOptional<z.ZodRecord<z.ZodString, Value>> =>
  z
    .record(leverNameSchema, value)
    .refine((entries) => Object.keys(entries).length <= limits.levers, `at most ${limits.levers} levers`)
    .optional();

export const skippedSchema = z.enum(['chosen-by-user', 'turned-off', 'unsupported', 'no-effect']);

export const assignmentSchema = z
  .object({
    arm: z.enum(['control', 'treatment']),
    probability: probability.describe('With which this arm was drawn.'),
    policyVersion: nameSchema,
    trials: z
      .array(
        z.object({
          id: nameSchema,
          lever: nameSchema,
          arm: z.enum(['on', 'off']),
          probability,
          value: leverValueSchema.optional().describe("In both arms, for a lever with a trigger: the policy's value."),
        }),
      )
      .max(20)
      .default([]),
    skipped: byLever(skippedSchema).describe(
      "Why a lever that the policy serves was not applied. No effect: the agent's own value is no higher.",
    ),
    overridden: z
      .array(leverNameSchema)
      .max(limits.levers)
      .optional()
      .describe('The levers that the person has overruled or turned off since the conversation began.'),
    applied: z
      .object({
        skills: z.array(nameSchema).max(200).default([]).describe('Ids of the skills that the agent was given.'),
        injectedTokens: size.default(0),
        maskedTools: z.array(nameSchema).max(limits.toolsPerCatalog).default([]),
        values: byLever(z.object({ set: leverValueSchema, otherwise: leverValueSchema.optional() })).describe(
          'By lever: the value that we set, and the one that would have applied without us, if known.',
        ),
        cacheLifetime: z
          .object({ set: cacheLifetimeSchema, otherwise: cacheLifetimeSchema })
          .optional()
          .describe('As in `values`. Either will do.'),
      })
      .prefault({})
      .describe('What really reached the agent.'),
  })
  .describe('Drawn before launch, once for all tasks of a conversation.');
export type Assignment = z.infer<typeof assignmentSchema>;

export const taskHeaderSchema = z.object({
  agent: agentSchema,
  conversation: nameSchema.describe("The agent's own id for its session or thread."),
  prompt: size.describe('Counts the prompts of the conversation from 0.'),
  agentVersion: nameSchema.optional(),
  adapterVersion: nameSchema.optional().describe('Of the Economizer that traced it.'),
  mode: modeSchema,
  source: z.enum(['live', 'import', 'telemetry']).default('live'),
  startedAt: timeSchema.optional(),
  environment: nameSchema.optional().describe('A fingerprint of OS, image and toolchain.'),
  workload: nameSchema.optional(),
  billing: z.enum(['metered', 'subscription']).optional().describe('Taken as metered where unknown.'),
  assignment: assignmentSchema.optional().describe('Absent for imported history and telemetry, which join no arm.'),
});
export type TaskHeader = z.infer<typeof taskHeaderSchema>;

const reportedCostSchema = z.object({ model: nameSchema, usage: usageSchema, usd });
export type ReportedCost = z.infer<typeof reportedCostSchema>;

export const taskEndSchema = z.object({
  at: timeSchema.optional(),
  reportedCosts: z
    .array(reportedCostSchema)
    .max(limits.reportedCosts)
    .optional()
    .describe(
      "The agent's own totals, where it gives no cost for each request. Those that fit the task are shared out.",
    ),
  gaps: z
    .array(gapSchema)
    .max(20)
    .optional()
    .describe("What is known to be missing or approximate in the task's usage."),
  commits: z
    .array(commitIdSchema)
    .max(limits.commitIds)
    .optional()
    .describe('Those made since the last task ended. An empty list tells that commits are being recorded.'),
  reason: z
    .enum(['completed', 'stopped', 'interrupted', 'error'])
    .describe('Completed: the agent ended by itself. Stopped: the loop guard ended it.'),
});
export type TaskEnd = z.infer<typeof taskEndSchema>;

export const tracePartSchema = z
  .object({
    task: taskHeaderSchema,
    capture: nameSchema.default('live').describe('Names one recording of the task. Of several, the fullest counts.'),
    from: z.int().min(0).max(limits.eventsPerTask).default(0).describe('How many events came before, in this capture.'),
    events: z.array(traceEventSchema),
    end: taskEndSchema.optional().describe('On the last part.'),
    success: z.boolean().optional().describe('A reported outcome, from a grader or `run --verify`; never a guess.'),
  })
  .describe('Consecutive events of one task. Parts may arrive in any order, and more than once.');
export type TracePart = z.infer<typeof tracePartSchema>;

export const traceBatchSchema = z.object({
  v: z.literal(1),
  repo: repoSchema,
  parts: z.array(tracePartSchema).min(1).max(limits.partsPerBatch),
});
export type TraceBatch = z.infer<typeof traceBatchSchema>;

/** The recorder's answer to a batch. Only `stored` and `refused` release it from an adapter's spool. */
export const receiptSchema = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('stored'),
    closed: z.int().describe('Tasks that this batch closed.'),
    corrected: z.int().describe('Closed tasks that it changed.'),
    ignored: z.int().optional().describe('Tasks that are erased, or counted under another repository or conversation.'),
    head: z.int().describe("The number of the repository's newest event."),
  }),
  z.object({
    status: z.literal('refused'),
    cause: z.enum(['invalid', 'too-large', 'forbidden']),
    detail: z.string().describe('Names the field at fault. Sending the batch again will not help.'),
  }),
  z.object({ status: z.literal('busy'), retryAfterMs: z.int() }),
]);
export type Receipt = z.infer<typeof receiptSchema>;
