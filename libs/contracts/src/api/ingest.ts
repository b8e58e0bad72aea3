import { z } from 'zod';
import { grantSchema } from '../access';
import { repoSchema, taskIdSchema } from '../names';
import { receiptSchema, traceBatchSchema } from '../trace';
import { queryNumber } from './paging';
import type { Route } from './route';

export const sendEvents = {
  method: 'POST',
  path: '/v1/events',
  summary: 'Store a trace batch. The answer comes once it is durable; on 429 or 5xx, send it again later.',
  access: 'adapter',
  body: traceBatchSchema,
  response: receiptSchema.options[0],
} satisfies Route;

export const exportLogs = {
  method: 'POST',
  path: '/v1/logs',
  summary: "Store the usage in an agent's OpenTelemetry logs: OTLP over HTTP, as JSON or protobuf, gzipped or not.",
  access: ['telemetry', 'adapter'],
  body: z.looseObject({ resourceLogs: z.array(z.unknown()).optional() }),
  response: z.object({
    partialSuccess: z.object({ rejectedLogRecords: z.string(), errorMessage: z.string() }).optional(),
  }),
} satisfies Route;

const discard = (signal: 'traces' | 'metrics'): Route => ({
  method: 'POST',
  path: `/v1/${signal}`,
  summary: `Discard OTLP ${signal} unread. Gemini CLI sends them beside its logs, and prints an error if they are refused.`,
  access: exportLogs.access,
  response: z.object({}),
});
export const [exportSpans, exportMetrics] = [discard('traces'), discard('metrics')];

export const reportOutcome = {
  method: 'POST',
  path: '/v1/tasks/:id/outcome',
  summary: "Report CI's verdict on a task. A verdict that comes before its task waits for it.",
  access: 'adapter',
  params: z.object({ id: taskIdSchema }),
  body: z.object({ success: z.boolean() }),
  response: z.object({ status: z.enum(['recorded', 'waiting']) }),
} satisfies Route;

export const whoAmI = {
  method: 'GET',
  path: '/v1/me',
  summary: "The caller's grant, and what the organisation wants captured.",
  access: ['adapter', 'viewer'],
  response: z.object({
    grant: grantSchema,
    capture: z.array(z.string()).describe('Installed hooks and a bare import send a remote server only these.'),
    version: z.string(),
  }),
} satisfies Route;

export const learningProgress = {
  method: 'GET',
  path: '/v1/progress',
  summary: "How far every learner has read a repository's stream, as this replica's policies show it.",
  access: ['adapter', 'viewer'],
  query: z.object({
    repo: repoSchema,
    until: queryNumber(0).optional().describe('Wait up to 10 s for this event to be learned.'),
    event: queryNumber(0).optional().describe('Also tell when this event was stored.'),
  }),
  response: z.object({
    learned: z.int(),
    storedAt: z.int().optional().describe('Absent where the stream has no such event, or it was erased.'),
  }),
} satisfies Route;
