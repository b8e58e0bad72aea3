import { z } from 'zod';
import { digestSchema, outcomeSchema } from '../digest';
import { modeSchema, taskIdSchema, timeSchema } from '../names';
import { assignmentSchema } from '../trace';
import { paging, queryNumber } from './paging';
import type { Route } from './route';
import { filterSchema, missCauses } from './savings';

/** A list is read no further than this. */
export const mostListed = 50_000;

const spendShape = {
  costUsd: z.number().nullable().describe('Of the requests that have a price. Null where none has.'),
  unpricedRequests: z.int(),
  reportedUsd: z.number().describe("The part of the cost that is the agent's own figure."),
};

const ownerShape = {
  repo: z.string(),
  actor: z.string(),
  name: z.string().optional().describe('Of the person, where the organisation shows names.'),
  agent: z.string(),
  mode: modeSchema,
  workload: z.string().optional(),
};

const listedSchema = z.object({
  id: taskIdSchema.describe("A conversation goes by its first task's id."),
  ...ownerShape,
  actor: z.string().optional().describe('For that actor and admins, and with `ledger.showNames` for viewers.'),
  source: digestSchema.shape.source,
  at: timeSchema.nullable().describe('When the task began, or the last task of the conversation.'),
  tasks: z.int(),
  turns: z.int(),
  ...spendShape,
  outcome: outcomeSchema.describe("Of the task, or the conversation's last."),
});
export type Listed = z.infer<typeof listedSchema>;

const listQuerySchema = filterSchema.omit({ model: true }).extend({
  mine: z
    .stringbool()
    .optional()
    .describe("Only the caller's own, which are all that a token gets that is no viewer's."),
  sort: z.enum(['cost', 'time']).default('cost').describe('The dearest first, or the newest.'),
});
export type ListQuery = z.infer<typeof listQuerySchema>;

export const listConversations = {
  method: 'GET',
  path: '/v1/conversations',
  summary: 'Conversations across repositories, each with those of its tasks that began in the period.',
  access: ['adapter', 'viewer'],
  query: listQuerySchema.extend(paging(25, 5_000)),
  response: z.object({ rows: z.array(listedSchema), hasMore: z.boolean() }),
} satisfies Route;

export const listAllTasks = {
  ...listConversations,
  path: '/v1/tasks/all',
  summary: 'Tasks across repositories.',
} satisfies Route;

export const exportConversations = {
  ...listConversations,
  path: '/v1/conversations.csv',
  summary: 'The conversations, as CSV.',
  query: listQuerySchema.extend({ limit: queryNumber(1).max(mostListed).optional().describe('All by default.') }),
  response: z.string(),
  contentType: 'text/csv; charset=utf-8',
} satisfies Route;

export const exportAllTasks = {
  ...exportConversations,
  path: '/v1/tasks/all.csv',
  summary: 'The tasks across repositories, as CSV.',
} satisfies Route;

const pointSchema = z.object({
  turn: z.int().describe('Counts the requests of the main thread from 1.'),
  at: timeSchema.nullable(),
  contextTokens: z.int(),
  pauseMs: z.int().optional().describe('Since the turn before, from five minutes on.'),
  compaction: z.enum(['auto', 'manual', 'idle', 'unknown']).optional().describe('What caused the one before it.'),
  miss: z
    .object({ cause: z.enum(missCauses), tokens: z.int(), usd: z.number().nullable() })
    .optional()
    .describe('Text that was sent before and not read from the cache, and what it cost beyond the read price.'),
});
export type ContextPoint = z.infer<typeof pointSchema>;

const dearTurnSchema = z.object({
  turn: z.int().describe("For a request outside the main thread, the main thread's turn before it."),
  thread: z.string().optional().describe('`subagent`, or the purpose of a request beside the task.'),
  task: taskIdSchema,
  at: timeSchema.nullable(),
  model: z.string(),
  costUsd: z.number(),
  reasons: z.array(z.string()).describe('Sentences, the largest part of the cost first.'),
});
export type DearTurn = z.infer<typeof dearTurnSchema>;

const costSplitSchema = z.object({
  contextUsd: z.number().describe("Text that was sent before, at the cache's read price."),
  missUsd: z.number().describe('What cache misses added to that.'),
  newTextUsd: z.number(),
  outputUsd: z.number(),
});
export type CostSplit = z.infer<typeof costSplitSchema>;

const conversationSchema = z.object({
  ...ownerShape,
  conversation: z.string().describe("The agent's own id for it."),
  agentVersion: z.string().optional(),
  sources: z.array(digestSchema.shape.source),
  arm: assignmentSchema.shape.arm.nullable(),
  models: z.array(z.string()),
  ...spendShape,
  notes: z.array(z.string()).describe('What is missing or approximate.'),
  turns: z.int(),
  peakTokens: z.int(),
  compactions: z.int(),
  pauses: z.int(),
  misses: z.int().describe('In all threads.'),
  split: costSplitSchema,
  context: z
    .array(pointSchema)
    .describe('Of a long conversation, a sample, with its pauses, compactions and largest misses.'),
  dearest: z.array(dearTurnSchema),
  tasks: z.array(
    z.object({
      id: taskIdSchema,
      at: timeSchema.nullable(),
      turns: z.int(),
      ...spendShape,
      outcome: outcomeSchema,
    }),
  ),
});
export type ConversationReport = z.infer<typeof conversationSchema>;

export const getConversation = {
  method: 'GET',
  path: '/v1/conversations/:id',
  summary:
    "A conversation's context over time, and why its dearest turns cost what they did. For its actor and admins.",
  access: ['adapter', 'viewer'],
  params: z.object({ id: taskIdSchema.describe('Of any of its tasks.') }),
  response: conversationSchema,
} satisfies Route;
