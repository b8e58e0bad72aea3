import { z } from 'zod';
import { deliverySchema } from '../delivery';
import { repoSchema, timeSchema } from '../names';
import { leverModeSchema } from '../settings';
import { detectorSchema, holdSchema, sharedSkillEventSchema, skillDecisionSchema, skillStatusSchema } from '../skills';
import { paging } from './paging';
import type { Route } from './route';

const page = paging(100, 500);

const skillParams = z.object({
  id: z.string().toLowerCase().min(4).max(24).describe('A skill id, or its unique start.'),
});

const tallySchema = z.object({
  confirmations: z.int().describe('Conversations that confirmed it.'),
  contradictions: z.int().describe('Conversations that contradicted it.'),
  support: z.number().describe('Confirmations less weighted contradictions; older ones count less.'),
  needRate: z.number().nullable().describe('The share of the tasks exercising it that needed it.'),
});

const skillRowSchema = z.object({
  id: z.string(),
  text: z.string(),
  status: skillStatusSchema,
  delivery: deliverySchema.optional().describe('Of an active skill, and of any other that a frozen policy still has.'),
  since: timeSchema.describe('When it took this status.'),
  source: z.enum(['miner', 'model']),
  agent: z.string().optional().describe("For a rule of one agent's harness."),
  onlyIn: z
    .array(z.string())
    .optional()
    .describe('Where it is served in some environments only: those. The figures are then of the best attested one.'),
  approved: z.boolean(),
  pinned: z.boolean(),
  shared: z.boolean().describe('Its status rests on other repositories in the same environment.'),
  holds: z.array(holdSchema).describe('Why it needs approval.'),
  tokens: z.int().describe('An estimate of what it adds to each request.'),
  ...tallySchema.shape,
});
export type SkillRow = z.infer<typeof skillRowSchema>;

export const listSkills = {
  method: 'GET',
  path: '/v1/skills',
  summary: "A repository's skills, served ones first.",
  access: 'viewer',
  query: z.object({ repo: repoSchema, status: skillStatusSchema.optional(), ...page }),
  response: z.object({
    repo: z.string(),
    lever: leverModeSchema.describe('The higher of the two modes. Skills reach agents only when this is `on`.'),
    notice: z.string().optional().describe('Why the lever is not on, or else which policies are frozen.'),
    total: z.int(),
    skills: z.array(skillRowSchema),
  }),
} satisfies Route;

export const skillQueue = {
  method: 'GET',
  path: '/v1/skills/queue',
  summary: 'The skills that wait for approval in all repositories, those that have waited longest first.',
  access: 'viewer',
  query: z.object(page),
  response: z.object({
    total: z.int(),
    skills: z.array(
      skillRowSchema.pick({ id: true, text: true, holds: true, since: true }).extend({
        repo: z.string(),
        environment: z
          .string()
          .optional()
          .describe(
            'For a shared skill, which only a token for all repositories sees here. `repo` is one that confirms it.',
          ),
      }),
    ),
  }),
} satisfies Route;

const forAdmins = "For admins, and for the task's own actor.";

const skillDetailSchema = skillRowSchema.extend({
  detector: detectorSchema,
  servedWithoutEnvironment: z.boolean().describe('To a request that names no environment.'),
  servedElsewhere: z.boolean().describe('In environments that have no evidence of their own.'),
  exemptAgents: z.array(z.string()).describe('Not served to these: it is false for them where it is true for others.'),
  environments: z.array(
    tallySchema.extend({
      environment: z.string().nullable().describe('Null for tasks that named none.'),
      phase: z.enum(['candidate', 'confirmed', 'retired']),
      served: z.boolean(),
    }),
  ),
  evidence: z
    .array(
      z.object({
        at: timeSchema,
        verdict: z.enum(['confirmed', 'contradicted']),
        agent: z.string(),
        environment: z.string().nullable(),
        task: z.string().optional().describe(forAdmins),
        actor: z.string().optional().describe(forAdmins),
        detail: z.string().optional().describe(`The command and its error: untrusted text. ${forAdmins}`),
      }),
    )
    .describe('The latest, newest first.'),
  received: z.object({
    actors: z.int(),
    tasks: z.int(),
    recipients: z
      .array(z.object({ actor: z.string(), tasks: z.int(), lastTask: z.string(), lastAt: timeSchema }))
      .describe('The latest first, paged. Others than admins see only themselves.'),
  }),
});
export type SkillDetail = z.infer<typeof skillDetailSchema>;

export const explainSkill = {
  method: 'GET',
  path: '/v1/skills/:id',
  summary: 'One skill: its evidence, where it is served, and who received it.',
  access: 'viewer',
  params: skillParams,
  query: z.object({ repo: repoSchema, ...page }),
  response: skillDetailSchema,
} satisfies Route;

export const decideSkill = {
  method: 'POST',
  path: '/v1/skills/:id/decision',
  summary:
    'Approve, pin or forget a skill, or take an approval or a pin back. Answers with the skill once the decision is in the policy.',
  access: 'admin',
  params: skillParams,
  body: z.object({ repo: repoSchema, decision: skillDecisionSchema }),
  response: skillRowSchema
    .partial()
    .required({ id: true, text: true, status: true, holds: true })
    .extend({ notice: z.string().optional().describe('Why agents do not get the skill, or still do.') })
    .describe('Only the required fields, for a skill that is forgotten while its repository is learned again.'),
} satisfies Route;

const inToken = 'Only repositories that the token covers.';

const sharedSkillRowSchema = skillRowSchema
  .pick({ id: true, text: true, status: true, delivery: true, approved: true, holds: true })
  .extend({
    environment: z.string(),
    since: timeSchema.describe('When it was first seen.'),
    confirmedIn: z.array(z.string()).describe(inToken),
    disputedIn: z.array(z.string()).describe(inToken),
  });
export type SharedSkillRow = z.infer<typeof sharedSkillRowSchema>;

export const listSharedSkills = {
  method: 'GET',
  path: '/v1/shared-skills',
  summary: "The skills that repositories share, in the environments where the token's repositories run.",
  access: 'viewer',
  query: z.object(page),
  response: z.object({
    mayDecide: z.boolean().describe("Whether the token is an admin's for all repositories."),
    total: z.int(),
    skills: z.array(sharedSkillRowSchema),
  }),
} satisfies Route;

export const decideSharedSkill = {
  method: 'POST',
  path: '/v1/shared-skills/:id/decision',
  summary: 'Approve or forget a shared skill for all repositories in an environment, or take the approval back.',
  access: 'admin',
  params: skillParams,
  body: sharedSkillEventSchema.pick({ environment: true, decision: true }),
  response: sharedSkillRowSchema,
} satisfies Route;
