import { z } from 'zod';
import { nameSchema, repoSchema, timeSchema } from '../names';
import { audienceSchema, policySchema } from '../policy';
import { queryNumber } from './paging';
import type { Route } from './route';

export const getPolicy = {
  method: 'GET',
  path: '/v1/policy',
  summary: 'The policy for a task. An unknown repository gets a valid one. Send its ETag as If-None-Match for a 304.',
  access: ['adapter', 'viewer'],
  query: audienceSchema,
  response: policySchema,
} satisfies Route;

const withheldSkillSchema = z.object({
  id: z.string(),
  text: z.string().optional().describe('Only viewers get that of a skill which waits for approval.'),
  cause: z.enum(['lever', 'frozen', 'environment', 'agent', 'twin', 'cap', 'approval']),
  reason: z.string(),
});
export type WithheldSkill = z.infer<typeof withheldSkillSchema>;

export const explainPolicy = {
  method: 'GET',
  path: '/v1/policy/explanation',
  summary: 'The policy that a task would get, and why a lever or a skill is not in it. It does not count as served.',
  access: ['adapter', 'viewer'],
  query: audienceSchema,
  response: z.object({
    policy: policySchema,
    levers: z.record(z.string(), z.string()).describe('By lever: why it does not act, or its trial is not served.'),
    withheldSkills: z.array(withheldSkillSchema).describe('Those that are active or wait for approval.'),
  }),
} satisfies Route;

const readersSchema = audienceSchema.pick({ repo: true, agent: true, mode: true });

const placeSchema = audienceSchema.pick({ environment: true, workload: true });
export type Place = z.infer<typeof placeSchema>;

export function placeName({ workload, environment }: Place): string {
  const job = workload === undefined ? 'no workload' : `workload ${workload}`;
  return environment === undefined ? job : `${job} in ${environment}`;
}

const storedVersionSchema = placeSchema.extend({
  at: timeSchema.describe('When an adapter first got it in place of the one before.'),
  alsoServed: z.array(placeSchema).optional().describe('The other environments and workloads that made this change.'),
  policy: policySchema,
});
export type StoredVersion = z.infer<typeof storedVersionSchema>;

const servedVersionSchema = storedVersionSchema.extend({
  changes: z.array(z.string()).describe('From what its places had before.'),
  causes: z.array(z.string()).describe('The newest of the reasons that were given in between, and may bear on it.'),
});
export type ServedVersion = z.infer<typeof servedVersionSchema>;

const reasonSchema = z.object({
  seq: z.int().describe('The number of the event in its stream.'),
  at: timeSchema,
  learner: z.string().describe('Or `organisation`, for a setting, a pause, a rollback, a trial or a shared skill.'),
  reason: z.string(),
});
export type HistoryReason = z.infer<typeof reasonSchema>;

export const policyHistory = {
  method: 'GET',
  path: '/v1/policy/history',
  summary: 'Each change of the policy that an agent was served, and the reasons for changes in the repository.',
  access: 'viewer',
  query: readersSchema.extend({
    before: queryNumber(1).optional().describe('Only reasons given before this event.'),
  }),
  response: z.object({
    versions: z
      .array(servedVersionSchema)
      .describe('Newest first; at most 50 are kept. One that returned is listed again.'),
    frozen: z.string().nullable().describe('The version that the newest rollback restored.'),
    rollbacks: z.array(placeSchema.extend({ version: z.string() })).describe('Those in force, oldest first.'),
    reasons: z.array(reasonSchema).describe('Newest first, about 100 at a time.'),
    next: z.int().nullable().describe('The `before` that gives older reasons.'),
  }),
} satisfies Route;

const rollbackSchema = audienceSchema.extend({
  version: nameSchema.optional().describe('Or its first characters. By default the one before the current.'),
});

export const previewRollback = {
  method: 'GET',
  path: '/v1/policy/rollback',
  summary: 'What a rollback would change for agents. It restores what was learned, under the switches of today.',
  access: 'viewer',
  query: rollbackSchema,
  response: z.object({
    version: z.string(),
    places: z.array(placeSchema.extend({ changes: z.array(z.string()) })),
  }),
} satisfies Route;

export const rollBackPolicy = {
  method: 'POST',
  path: '/v1/policy/rollback',
  summary: 'Serve an earlier version to the workload and environment that had it, until unfrozen. Learning goes on.',
  access: 'admin',
  body: rollbackSchema,
  response: policySchema,
} satisfies Route;

export const unfreezePolicy = {
  method: 'POST',
  path: '/v1/policy/unfreeze',
  summary: 'Serve what has been learned again, after a rollback.',
  access: 'admin',
  body: audienceSchema,
  response: policySchema,
} satisfies Route;

export const rebuild = {
  method: 'POST',
  path: '/v1/rebuild',
  summary: 'Learn again from the event store alone. Policies are served as they were until that has caught up.',
  access: 'admin',
  body: z.object({ repo: repoSchema.optional().describe('Every repository by default.') }),
  response: z.object({
    repos: z.array(z.object({ repo: z.string(), head: z.int().describe('Rebuilt once this event is learned.') })),
  }),
} satisfies Route;
