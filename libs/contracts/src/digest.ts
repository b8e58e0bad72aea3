import { z } from 'zod';
import { actorIdSchema, taskIdSchema, timeSchema } from './names';
import {
  callEventSchema,
  catalogToolSchema,
  compactionEventSchema,
  entryIdSchema,
  interventionEventSchema,
  listingSchema,
  requestEventSchema,
  taskEndSchema,
  taskHeaderSchema,
} from './trace';

const actorSchema = z.object({
  id: actorIdSchema,
  trusted: z.boolean(),
  unreviewed: z.boolean().optional(),
  team: z.string().optional(),
});
export type Actor = z.infer<typeof actorSchema>;

const turnSchema = requestEventSchema.omit({ type: true }).extend({
  requests: z.int().optional().describe('Where the turns of a very long task are merged: how many this stands for.'),
  compacted: z.boolean().optional().describe('The first request after a compaction.'),
  polled: z.literal(true).optional().describe('It made calls, and all of them only polled.'),
  readChars: z.int().describe('Output of the file reads that this turn made.'),
  otherChars: z.int().describe('Output of its other calls.'),
});
export type Turn = z.infer<typeof turnSchema>;

const compactionSchema = compactionEventSchema.omit({ type: true }).extend({
  turn: z.int().describe('How many requests of the task came before it.'),
  summary: requestEventSchema
    .pick({ model: true, usage: true })
    .optional()
    .describe('What it cost, if known. `turns` holds the same request, and is where it counts.'),
});
export type Compaction = z.infer<typeof compactionSchema>;

/** One simple command of a shell line. */
const invocationSchema = z.object({
  program: z.string().describe('As written: `pytest`, `./gradlew`, `bin/test`.'),
  args: z.array(z.string()),
  env: z.array(z.string()).optional().describe('`NAME=value`, set before it or exported earlier in the line.'),
  folder: z.string().optional().describe("Relative to the repository's root, after any `cd`; absent at the root."),
  role: z.enum(['read', 'search', 'edit', 'check', 'other']).describe('Check: runs tests, a build or a linter.'),
});
export type Invocation = z.infer<typeof invocationSchema>;

/** A call, classified. Its kind says what it did: a `cat` is a read, a `sed -i` an edit. */
const stepSchema = callEventSchema.pick({ tool: true, kind: true, exitCode: true, subagent: true }).extend({
  turn: z.int().describe('Counts from 0.'),
  status: callEventSchema.shape.status.describe('Failed also where a pipe hid the exit code; not for an empty search.'),
  unproven: z.literal(true).optional().describe('Ok only in name: the line hid its exit code and printed nothing.'),
  invocations: z.array(invocationSchema).optional(),
  edited: z.array(z.string()).optional(),
  error: z.string().optional().describe('The line that best tells of the failure.'),
  signature: z
    .string()
    .optional()
    .describe('That line without digits, hex and paths, and with the hash of its withheld names.'),
  fingerprint: callEventSchema.shape.fingerprint,
  polled: callEventSchema.shape.polled,
  outputChars: z.int().optional().describe('The length of its result, unless that is empty or unknown.'),
  failureSet: callEventSchema.shape.failureSet,
});
export type Step = z.infer<typeof stepSchema>;

export const outcomeSchema = z.object({ success: z.boolean(), source: z.enum(['reported', 'inferred']) });
export type Outcome = z.infer<typeof outcomeSchema>;

/** All that is kept of a task once its raw trace has expired, and all that a rule may read. */
export const digestSchema = taskHeaderSchema.extend({
  id: taskIdSchema,
  actor: actorSchema,
  endedAt: timeSchema.optional(),
  ending: z.enum([...taskEndSchema.shape.reason.options, 'abandoned']).describe('Abandoned: its end never arrived.'),
  outcome: outcomeSchema,
  events: z.int().describe('How many requests and calls it was made from.'),
  turnCount: z.int().describe('Requests of the main thread.'),
  turns: z.array(turnSchema).describe('Every request, subagents included.'),
  compactions: z.array(compactionSchema).optional(),
  gaps: taskEndSchema.shape.gaps,
  commits: taskEndSchema.shape.commits,
  steps: z.array(stepSchema).describe('Of a very long task, the first and the last.'),
  calls: z.array(z.object({ tool: z.string(), count: z.int() })),
  editedFiles: z.array(z.string()),
  catalog: z.array(catalogToolSchema).optional(),
  listings: z.array(listingSchema).optional(),
  usedEntries: z.array(entryIdSchema).optional(),
  interventions: z.array(interventionEventSchema.omit({ type: true }).extend({ turn: z.int() })),
});
export type Digest = z.infer<typeof digestSchema>;

/** Telemetry with no turn of its own, such as what is left beside an adapter's trace. It is spend, but counts as no task. */
export const isRemainder = ({ source, turnCount }: Digest): boolean => source === 'telemetry' && turnCount === 0;
