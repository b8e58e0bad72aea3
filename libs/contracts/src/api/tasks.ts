import { z } from 'zod';
import { digestSchema } from '../digest';
import { repoSchema, taskIdSchema } from '../names';
import { assignmentSchema } from '../trace';
import { pageLimit, queryNumber } from './paging';
import type { Route } from './route';

/** It holds no text from the trace, so every viewer of the repository may see it. */
const taskRowSchema = digestSchema
  .pick({ id: true, agent: true, mode: true, source: true, startedAt: true, turnCount: true, outcome: true })
  .extend({
    arm: assignmentSchema.shape.arm.nullable().describe('Null for a task that joined no arm.'),
    costUsd: z.number().nullable().describe('Null means unpriced.'),
    reportedUsd: z.number().describe("The part of it that is the agent's own figure, for models with no known price."),
    failedCalls: z.int(),
    interventions: z.array(digestSchema.shape.interventions.element.pick({ action: true, applied: true })),
    readable: z.boolean().describe('Whether the caller may see its detail.'),
  });
export type TaskRow = z.infer<typeof taskRowSchema>;

export const listTasks = {
  method: 'GET',
  path: '/v1/tasks',
  summary: "A repository's finished tasks, the last recorded first.",
  access: 'viewer',
  query: z.object({
    repo: repoSchema,
    before: queryNumber(1).optional().describe('Only tasks recorded before this event.'),
    limit: pageLimit(25, 100),
  }),
  response: z.object({
    tasks: z.array(taskRowSchema),
    next: z.int().nullable().describe('The `before` that gives older tasks.'),
  }),
} satisfies Route;

export const getTask = {
  method: 'GET',
  path: '/v1/tasks/:id',
  summary: "A task's turns, calls and interventions. Only for its own actor and for admins.",
  access: 'viewer',
  params: z.object({ id: taskIdSchema }),
  response: z.object({ repo: z.string(), task: digestSchema.describe('Its commands and errors are untrusted text.') }),
} satisfies Route;

export const voidTask = {
  method: 'POST',
  path: '/v1/tasks/:id/void',
  summary: 'Take a task out of every figure for good, and learn its repository again. Past decisions stay.',
  access: 'admin',
  params: z.object({ id: taskIdSchema }),
  response: z.object({
    repo: z.string(),
    head: z.int().describe('The figures are without it once this event is learned.'),
    learned: z.boolean().describe('Whether it is already.'),
  }),
} satisfies Route;
