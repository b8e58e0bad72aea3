import { z } from 'zod';
import { digestSchema, outcomeSchema } from '../digest';
import { guardPolicySchema, loopQuestionSchema, loopVerdictSchema } from '../loops';
import { modeSchema, repoSchema, taskIdSchema, timeSchema } from '../names';
import { leverModeSchema } from '../settings';
import { paging } from './paging';
import type { Route } from './route';

/** Over NATS, the same body goes to `subjects.judge('loop', actor)`, and the same answer comes back. */
export const judgeLoop = {
  method: 'POST',
  path: '/v1/loops/verdict',
  summary:
    'Whether a running task is stuck. The answer can take up to `loops.judgeDeadlineMs`, so ask in the background. ' +
    'The same question gets the same answer and is paid for once.',
  access: 'adapter',
  body: z.object({ repo: repoSchema, task: taskIdSchema, question: loopQuestionSchema }),
  response: loopVerdictSchema,
} satisfies Route;

const scope = { agent: z.string(), mode: modeSchema, workload: z.string().optional() };

const loopScopeSchema = z.object({
  ...scope,
  lever: leverModeSchema.describe('The guard acts only when this is `on`.'),
  notice: z.string().optional().describe('Why the guard does not act, or not as was learned.'),
  successes: z.int(),
  failures: z.int(),
  turns: z
    .array(z.object({ turns: z.int(), successes: z.int(), failures: z.int() }))
    .describe('How many tasks took each number of turns, in rising order.'),
  turnBudget: z.number().nullable(),
  guard: guardPolicySchema.nullable(),
});
export type LoopScope = z.infer<typeof loopScopeSchema>;

export const listBudgets = {
  method: 'GET',
  path: '/v1/loops',
  summary: "A repository's distribution of turns, budget and backstop, for each agent, mode and workload.",
  access: 'viewer',
  query: z.object({ repo: repoSchema }),
  response: z.object({ repo: z.string(), scopes: z.array(loopScopeSchema) }),
} satisfies Route;

const guardedTaskSchema = z.object({
  task: taskIdSchema,
  ...scope,
  startedAt: timeSchema.optional(),
  turns: z.int(),
  outcome: outcomeSchema,
  interventions: digestSchema.shape.interventions,
});
export type GuardedTask = z.infer<typeof guardedTaskSchema>;

export const listInterventions = {
  method: 'GET',
  path: '/v1/loops/interventions',
  summary:
    'The tasks in which the loop guard acted, or would have acted, newest first. ' +
    "Only admins and the task's own actor get the text that a reason quotes.",
  access: 'viewer',
  query: z.object({
    repo: repoSchema,
    ...paging(50, 200),
  }),
  response: z.object({ total: z.int(), tasks: z.array(guardedTaskSchema) }),
} satisfies Route;
