import { z } from 'zod';
import { trialPolicySchema } from './ledger';
import { guardPolicySchema } from './loops';
import { agentSchema, cacheLifetimeSchema, modeSchema, nameSchema, repoSchema } from './names';
import { leverModeSchema } from './settings';

/** Who a policy is for. */
export const audienceSchema = z.object({
  repo: repoSchema,
  agent: agentSchema,
  mode: modeSchema,
  environment: nameSchema.optional().describe('Without it, the skills are those that no environment contradicts.'),
  workload: nameSchema.optional(),
});
export type Audience = z.infer<typeof audienceSchema>;

/** What the levers have decided. */
const decisionsSchema = z.object({
  skills: z.array(z.object({ id: z.string(), text: z.string() })),
  maskedTools: z.array(z.string()),
  relevanceJudge: z.boolean().describe('Whether to send the task text to POST /v1/policy/resolve before launch.'),
  turnBudget: z.number().nullable(),
  guard: guardPolicySchema.nullable(),
  values: z.record(z.string(), z.string()).describe('By lever: the value to set on the agent.'),
  cacheLifetime: cacheLifetimeSchema.nullable().describe('As in `values`, unless it is under trial.'),
  trials: z.array(trialPolicySchema).describe('Levers to apply to only a share of the conversations.'),
});
export type Decisions = z.infer<typeof decisionsSchema>;

export const policySchema = z.object({
  v: z.literal(1),
  version: z.string().describe('A hash of the rest, without `notice` and `hasCap`.'),
  ...decisionsSchema.shape,
  levers: z
    .object({ skills: leverModeSchema, tools: leverModeSchema, loops: leverModeSchema, trials: leverModeSchema })
    .catchall(leverModeSchema)
    .describe('`off` also ends the lever in running conversations.'),
  observed: decisionsSchema.partial().describe('The decisions of levers that only observe. Record them; do not act.'),
  controlShare: z.number().describe("The probability with which a conversation runs the agent's defaults."),
  forgottenSkills: z.array(z.string()).describe('Ids to withdraw from conversations that were given them.'),
  notice: z.string().optional().describe('Why the policy is not what was learned: a pause, a fallback or a rollback.'),
  hasCap: z.literal(true).optional().describe('Some budget is a cap. Ask GET /v1/budgets/cap before a headless run.'),
});
export type Policy = z.infer<typeof policySchema>;
