import { z } from 'zod';
import { nameSchema } from './names';

const share = z.number().min(0).max(1);
const whole = (least: number, most: number): z.ZodInt => z.int().min(least).max(most);

export const skillSettingsSchema = z.object({
  mine: z.boolean().default(true).describe('Derive facts from recurring failures, with no model.'),
  proposeEvery: whole(0, 10_000).default(5).describe('Ask a model for facts every T tasks. 0 never asks.'),
  proposeOnlyAfterFailures: z.boolean().default(true).describe('Do not ask about tasks in which no call failed.'),
  recentTasks: whole(2, 32).default(8).describe('How many tasks the model sees, and a new fact is tested on at once.'),
  factsPerProposal: whole(1, 10).default(4).describe('How many facts of one answer are considered.'),
  minCitations: whole(1, 32).default(2).describe('In how many conversations a fact must show before it is tracked.'),
  confirmations: whole(1, 50).default(3).describe('Confirmations with non-overlapping edits before serving (n).'),
  overlap: z
    .enum(['all-files', 'any-file'])
    .default('all-files')
    .describe("A task's edits overlap when counted confirmations edited all of its files, or any one."),
  overlapWeight: share.default(0.5).describe('What a confirmation counts whose edits overlap those of a counted one.'),
  minNeedRate: share.default(0.1).describe('Serve a fact while this share of the tasks exercising it needed it (ρ).'),
  needTasks: whole(1, 1000).default(4).describe('The need rate applies once it is measured on this many tasks.'),
  needDecay: share.default(0.98).describe('What each measured task leaves of the older ones in the need rate.'),
  needWhenGiven: z.boolean().default(false).describe('Measure need also on tasks that were given the fact.'),
  decay: share.default(0.8).describe('What each task that exercises a fact leaves of its older support (γ).'),
  contradictionWeight: z.number().min(0).default(5).describe('As how many confirmations a contradiction counts (λ).'),
  retireOn: z
    .enum(['streak', 'support'])
    .default('streak')
    .describe('What retires a fact: contradictions in a row, or support below zero.'),
  contradictions: whole(1, 50).default(3).describe('The length of the streak that retires a fact.'),
  soloTasks: whole(1, 1000)
    .default(10)
    .describe("A streak needs two actors, unless the fact's last this many tasks there were all one actor's."),
  canReturn: z.boolean().default(true).describe('A retired fact is served again on new evidence.'),
  perEnvironment: z
    .boolean()
    .default(true)
    .describe('Keep evidence apart by environment, and by agent if they differ.'),
  requireApproval: z.boolean().default(false).describe('Hold every skill until an admin approves it.'),
  share: z
    .boolean()
    .default(true)
    .describe('Share facts about an environment with the other repositories that run in it, and take theirs.'),
  tokenCap: whole(0, 10_000).default(400).describe('The most tokens of skills in a policy; those worth most stay.'),
  maxFacts: whole(1, 200).default(48).describe('How many facts are tracked in a repository.'),
  maxEnvironments: whole(1, 200).default(24).describe('In how many environments one fact is tracked.'),
});
export type SkillSettings = z.infer<typeof skillSettingsSchema>;

export const paperSkillSettings: Partial<SkillSettings> = {
  proposeOnlyAfterFailures: false,
  overlap: 'any-file',
  overlapWeight: 0,
  minNeedRate: 0.4,
  needDecay: 1,
  needWhenGiven: true,
  retireOn: 'support',
  canReturn: false,
  perEnvironment: false,
  share: false,
};

const expression = z.string().min(1).max(200);

/** Matches one command of a task. Every field that is given must hold. */
export const commandPatternSchema = z.object({
  name: z.string().min(1).max(200).optional().describe('What is run, exactly: `jest`, `bin/check`, `npm run lint`.'),
  folder: z.string().max(200).optional().describe('Where it runs, exactly; `.` is the root.'),
  command: expression.optional().describe('RE2. Found in the line `NAME=value program arguments`.'),
  unless: expression.optional().describe('RE2. Not found in that line.'),
  notAfter: expression.optional().describe("RE2. Not found in any of the task's earlier lines."),
  outcome: z
    .enum(['ok', 'failed', 'missing', 'refused'])
    .optional()
    .describe('Missing: it failed because `name` does not exist. Refused: the harness would not run it.'),
  error: expression.optional().describe('RE2. Found in the error line.'),
  signature: z.string().max(200).optional().describe("The start of the failure's signature."),
});
export type CommandPattern = z.infer<typeof commandPatternSchema>;

const patterns = z.array(commandPatternSchema).max(4);

/** Tests a fact on a task, with no model. */
export const detectorSchema = z.object({
  scope: patterns.describe('Any one: the task exercised the fact. None given: every task does.'),
  confirm: patterns.describe('All of them: the task showed the fact to be true.'),
  contradict: patterns.describe('Any one: the task showed it to be false. Wins over confirm.'),
  needed: patterns.describe('Any one: the waste that the fact prevents occurred.'),
});
export type Detector = z.infer<typeof detectorSchema>;

/** Why a fact waits for approval. */
export const holdSchema = z.enum([
  'one-actor',
  'url',
  'installs',
  'deletes',
  'credentials',
  'discourages-checking',
  'privileged',
  'reads-as-instruction',
  'quotes-output',
  'unseen-command',
  'shared',
  'similar-forgotten',
  'approval-required',
]);
export type Hold = z.infer<typeof holdSchema>;

export const holdReasons: Record<Hold, string> = {
  'one-actor': "It rests on one actor's traces, and that actor is not trusted.",
  url: 'It names a URL or a host.',
  installs: 'It installs something.',
  deletes: 'It deletes something.',
  credentials: 'It touches credentials.',
  'discourages-checking': 'It discourages checking.',
  privileged: 'It raises privileges, publishes, or changes what programs load.',
  'reads-as-instruction': 'It reads as an instruction to the model, not as a fact about the repository.',
  'quotes-output': 'It repeats text that a command or a hook may have printed.',
  'unseen-command': 'It names a command that the tasks behind it did not run.',
  shared: 'It would be served to other repositories, and is not about a missing program.',
  'similar-forgotten': 'A skill about the same failure was forgotten.',
  'approval-required': 'The setting skills.requireApproval holds every skill.',
};

export const skillStatusSchema = z
  .enum(['active', 'waiting', 'candidate', 'unneeded', 'superseded', 'retired', 'forgotten'])
  .describe(
    'Active: served, unless its `delivery` says otherwise. Waiting: would be served once approved. Candidate: lacks confirmations. ' +
      'Unneeded: true, but seldom needed. Superseded: a better fact about the same failure stands in its place.',
  );
export type SkillStatus = z.infer<typeof skillStatusSchema>;

export const skillDecisionSchema = z
  .enum(['approve', 'revoke', 'pin', 'unpin', 'forget'])
  .describe(
    'Approve: serve it when the evidence says so. Revoke: take an approval back, and a pin with it. ' +
      'Pin: serve it whatever the evidence. Forget: never again.',
  );
export type SkillDecision = z.infer<typeof skillDecisionSchema>;

/** People's decisions, in a repository's stream. */
export const skillEventSchemas = [
  z.object({ type: z.literal('skill-decided'), skill: z.string(), decision: skillDecisionSchema }),
] as const;

/** A decision about a shared skill, in the organisation's stream. It holds for every repository in the environment. */
export const sharedSkillEventSchema = z.object({
  type: z.literal('shared-skill-decided'),
  environment: nameSchema,
  skill: z.string(),
  topic: z.string(),
  decision: skillDecisionSchema.extract(['approve', 'revoke', 'forget']),
});
export type SharedSkillEvent = z.infer<typeof sharedSkillEventSchema>;
