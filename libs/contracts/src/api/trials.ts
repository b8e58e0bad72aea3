import { z } from 'zod';
import { deliverySchema } from '../delivery';
import { evidenceSchema, rulingSchema, trialPolicySchema, trialSchema } from '../ledger';
import { nameSchema, patternSchema, repoSchema, timeSchema } from '../names';
import { paging } from './paging';
import type { Route } from './route';

const trialReportSchema = trialSchema.extend({
  evidence: evidenceSchema.describe('As of now, in the repositories asked about. Treated means with the lever.'),
  assessment: z.string().describe('What that evidence shows, or lacks.'),
  daysToDecision: z
    .int()
    .nullable()
    .describe('At the present rate, if the estimates hold. Null where none is awaited, or none is in sight.'),
  rulings: z
    .array(rulingSchema.extend({ repo: z.string(), at: timeSchema, value: z.string() }))
    .describe("The newest 100 decisions that a repository's own evidence caused."),
  served: trialPolicySchema.nullable().optional().describe('What the repository asked about gets; null for nothing.'),
  delivery: deliverySchema.optional().describe('Of a live trial, in the repositories asked about.'),
});
export type TrialReport = z.infer<typeof trialReportSchema>;

const trialLeverSchema = z.object({
  name: z.string(),
  summary: z.string(),
  risk: z.string(),
  defaultValue: z.string().describe('`learned` stands for the value that each repository has learned.'),
  choices: z.array(z.string()).readonly().optional(),
  inUse: z.boolean().describe('It has a live trial in some of the repositories asked about.'),
});

export const listTrials = {
  method: 'GET',
  path: '/v1/trials',
  summary: 'Trials with their evidence, live ones first and then the newest, and the levers that can be tried.',
  access: 'viewer',
  query: z.object({
    repo: repoSchema.optional().describe("Without it, all of the caller's repositories are pooled."),
    ...paging(20, 100),
  }),
  response: z.object({ total: z.int(), trials: z.array(trialReportSchema), levers: z.array(trialLeverSchema) }),
} satisfies Route;

export const startTrial = {
  method: 'POST',
  path: '/v1/trials',
  summary:
    'Give a lever to half of the conversations outside the control group. In a repository, a lever has one trial at a time.',
  access: 'admin',
  body: z.object({
    lever: nameSchema.toLowerCase(),
    value: z
      .string()
      .trim()
      .min(1)
      .max(1_000)
      .regex(/^\P{Cc}*$/u, 'must be one line of text')
      .optional(),
    repos: patternSchema.default('*'),
  }),
  response: trialSchema.extend({ notice: z.string().optional().describe('Why some or all agents are not served it.') }),
} satisfies Route;

export const stopTrial = {
  method: 'POST',
  path: '/v1/trials/:id/stop',
  summary:
    'End a trial, withdraw a promoted lever, or let one that was rolled back follow its setting again. It needs an admin of all its repositories.',
  access: 'admin',
  params: z.object({ id: nameSchema.toLowerCase().describe("The trial's id, or its lever's name.") }),
  response: trialSchema,
} satisfies Route;

const reportedCommitSchema = z.object({
  sha: z
    .string()
    .toLowerCase()
    .regex(/^[\da-f]{40}([\da-f]{24})?$/, 'must be a full commit hash'),
  email: z
    .string()
    .max(320)
    .nullish()
    .describe("The author's. With `date` it finds a commit that was rebased; it is not stored."),
  date: z.iso.datetime({ offset: true }).nullish().describe("The author's date."),
});

export const reportPullRequest = {
  method: 'POST',
  path: '/v1/pull-requests',
  summary: 'Report the commits of a pull request that was merged or closed. It needs a trusted token.',
  access: 'adapter',
  body: z.object({
    repo: repoSchema,
    number: z.int().min(1).optional().describe('Names it in reports. Without it, its first commit does.'),
    merged: z.boolean(),
    closedAt: z.iso.datetime({ offset: true }).optional().describe('By default, now.'),
    commits: z.array(reportedCommitSchema).min(1).max(1_000).describe('Those of its branch, also for a squash merge.'),
  }),
  response: z.object({ status: z.literal('recorded') }),
} satisfies Route;
