import { z } from 'zod';
import { limits } from '../limits';
import { agentSchema, modeSchema, repoSchema, taskIdSchema } from '../names';
import { audienceSchema, policySchema } from '../policy';
import { leverModeSchema } from '../settings';
import { toolChoiceSchema } from '../tools';
import type { Route } from './route';

const toolRowSchema = z.object({
  name: z.string(),
  tokens: z.int().nullable().describe('What it adds to each request, with the listings that go with it.'),
  deferred: z.boolean(),
  offered: z.int().describe('Conversations that were offered it.'),
  used: z.int().describe('Conversations that called it.'),
  useRate: z.number().nullable().describe('Recent conversations count more.'),
  masked: z.boolean(),
  restored: z.boolean(),
  restoredForAll: z.boolean().describe('For every agent. It is then released without naming one.'),
  reason: z.string(),
});
export type ToolRow = z.infer<typeof toolRowSchema>;

const toolScopeSchema = z.object({
  agent: z.string(),
  mode: modeSchema,
  workload: z.string().optional(),
  lever: leverModeSchema.describe('The mask reaches agents only when this is `on`.'),
  notice: z.string().optional().describe('Why agents do not get the learned mask.'),
  conversations: z.int(),
  tokensRemoved: z.int().nullable().describe('From each request, by the whole mask.'),
  tools: z.array(toolRowSchema),
});
export type ToolScope = z.infer<typeof toolScopeSchema>;

export const listTools = {
  method: 'GET',
  path: '/v1/tools',
  summary: "A repository's tools for each agent, mode and workload: size, use, mask and the reason for it.",
  access: 'viewer',
  query: z.object({ repo: repoSchema, agent: agentSchema.optional(), mode: modeSchema.optional() }),
  response: z.object({ repo: z.string(), scopes: z.array(toolScopeSchema) }),
} satisfies Route;

const choice = {
  access: 'admin',
  body: toolChoiceSchema.extend({ repo: repoSchema }),
  response: z.object({
    tool: z.string().describe('As the agent spells it.'),
    head: z.int().describe("The number of the decision in the repository's stream."),
    notice: z.string().optional().describe('Which agents the decision does not reach yet.'),
  }),
} as const;

export const restoreTool = {
  method: 'POST',
  path: '/v1/tools/restore',
  summary: 'Unmask a tool in a repository, and keep it whatever its use.',
  ...choice,
} satisfies Route;

export const releaseTool = {
  method: 'POST',
  path: '/v1/tools/release',
  summary: 'Undo a restore: the evidence decides about the tool again.',
  ...choice,
} satisfies Route;

/** Over NATS, the same body goes to `subjects.judge('relevance', actor)`, and the same answer comes back. */
export const resolvePolicy = {
  method: 'POST',
  path: '/v1/policy/resolve',
  summary: 'The policy for one headless task, with the tools that a model finds irrelevant to it masked too.',
  access: 'adapter',
  body: audienceSchema.extend({
    text: z.string().max(limits.taskTextChars).describe('The task. It goes to the judge and is never stored.'),
    task: taskIdSchema.optional().describe("The task that is charged for the judge's call, if its id is known yet."),
  }),
  response: policySchema,
} satisfies Route;
