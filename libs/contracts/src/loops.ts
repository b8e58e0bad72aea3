import { z } from 'zod';

const count = z.int().min(1).max(10_000);
const share = z.number().min(0).max(1);

/** The most calls that a watcher remembers, and the longest text that it keeps of each. */
const maxWindow = 100;
export const actionChars = 200;

/** The settings that reach the adapter as they are. */
export const watchSettingsSchema = z.object({
  window: z.int().min(4).max(maxWindow).default(24).describe('How many recent calls the rules and the judge see.'),
  wakeAfterCalls: count.default(4).describe('The judge is not asked before this many calls.'),
  wakeRepeats: count.default(3).describe('Ask the judge when this many recent failures repeat an earlier one.'),
  wakeErrors: count.default(8).describe('Ask the judge when this many recent calls failed.'),
  backoffCalls: count
    .default(8)
    .describe('Calls to wait after the judge finds a run productive. Each such verdict doubles the wait.'),
  confidence: share.default(0.7).describe('How sure the judge must be that the agent is stuck (c).'),
  loopRepeats: count
    .default(4)
    .describe('Without a judge, redirect when this many recent failures repeat an earlier one that was never mended.'),
  backstopAfterRedirect: z
    .boolean()
    .default(true)
    .describe('The backstop also stops a loop that goes on after its redirect, even if it edits nothing.'),
});

export const loopSettingsSchema = z.object({
  percentile: z.number().min(0).max(100).default(90).describe("Of the successful runs' turn counts (p)."),
  margin: z.number().min(0.1).max(100).default(1.25).describe('The turn budget is the percentile times this (β).'),
  minSuccesses: count.default(5).describe('There is no budget before this many successful runs.'),
  waitForBudget: z.boolean().default(false).describe('Do not even redirect until there is a budget.'),
  ...watchSettingsSchema.shape,
  judge: z.boolean().default(true).describe('Ask a model, where one is configured, whether a suspect run is stuck.'),
  judgeDeadlineMs: z.int().min(1).max(50_000).default(20_000).describe('After this long the rule decides alone.'),
  backstop: z.number().min(1).max(100).default(2.5).describe('The backstop applies from this many budgets on (κ).'),
  stuckCalls: count.default(20).describe('The backstop needs this many calls, or the percentile if that is more.'),
  stuckEdits: count.default(4).describe('It needs this many edits of one file, or the percentile if that is more.'),
  stuckErrors: count.default(6).describe('It needs this many failed calls, or the percentile if that is more.'),
  stuckRepeatShare: share
    .default(0.2)
    .describe('It needs this share of the failures to be repeats, or the percentile if that is more.'),
  stopInteractive: z.boolean().default(false).describe('Stop interactive tasks too, and not only tell the person.'),
});
export type LoopSettings = z.infer<typeof loopSettingsSchema>;

export const paperLoopSettings: Partial<LoopSettings> = {
  waitForBudget: true,
  wakeAfterCalls: 18,
  wakeRepeats: 1,
  backstopAfterRedirect: false,
  stopInteractive: true,
};

/** How much trouble a run has had since it began. */
const strainSchema = z.object({
  calls: z.number().min(0),
  edits: z.number().min(0).describe('Of the file that was edited most.'),
  errors: z.number().min(0),
  repeatShare: share.describe('Of the errors, those that repeat an earlier one.'),
});
export type Strain = z.infer<typeof strainSchema>;

/** The thresholds by which an adapter watches a task. */
export const guardPolicySchema = z.object({
  ...watchSettingsSchema.shape,
  judge: z.boolean().describe('Whether POST /v1/loops/verdict has a model behind it.'),
  budget: z.number().nullable().describe('The turn budget. Passing it wakes the judge, and never stops a run.'),
  backstop: strainSchema
    .extend({ turns: z.number() })
    .nullable()
    .describe('A run that has reached all of these ends at its next repeated failure.'),
  ending: z.enum(['stop', 'notify']).describe('What ends a loop: stopping the run, or telling the person.'),
});
export type GuardPolicy = z.infer<typeof guardPolicySchema>;

const actionText = z.string().max(actionChars);

/** What the judge is shown of a running task: no task text, file contents or model output. */
export const loopQuestionSchema = z.object({
  turns: z.int().min(0),
  budget: z.number().nullable(),
  strain: strainSchema,
  callsSinceRedirect: z.int().min(0).optional().describe('Absent until the agent has been redirected.'),
  actions: z
    .array(
      z.object({
        did: actionText,
        error: actionText.optional().describe('Present where the call failed.'),
        changed: z.literal(true).optional().describe('It failed before, but never with this set or number of errors.'),
      }),
    )
    .min(1)
    .max(maxWindow)
    .describe('The recent calls, oldest first.'),
});
export type LoopQuestion = z.infer<typeof loopQuestionSchema>;

export const loopJudgementSchema = z.object({
  reason: z.string().describe('One sentence: what keeps failing, or what shows progress.'),
  stuck: z.boolean(),
  confidence: share.describe('The probability that `stuck` is right.'),
});
export type LoopJudgement = z.infer<typeof loopJudgementSchema>;

export const loopVerdictSchema = z.discriminatedUnion('status', [
  loopJudgementSchema.extend({ status: z.literal('judged') }),
  z.object({ status: z.literal('unavailable'), reason: z.string() }),
]);
export type LoopVerdict = z.infer<typeof loopVerdictSchema>;
