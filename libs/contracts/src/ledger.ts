import { z } from 'zod';

export const ledgerSettingsSchema = z.object({
  controlShare: z.number().min(0).max(0.5).default(0.1).describe("Conversations that run the agent's defaults."),
});
export const paperLedgerSettings: Partial<z.infer<typeof ledgerSettingsSchema>> = { controlShare: 0 };

/** A lever that may cost task success, as an adapter gets it. */
export const trialPolicySchema = z.object({
  id: z.string(),
  lever: z.string().describe('`effort`, `concise` or `source-views`.'),
  value: z.string().describe('The effort, the instruction or the minifier level.'),
  share: z.number().describe('Of conversations outside the control group: 0.5 under trial, 1 once promoted.'),
});
export type TrialPolicy = z.infer<typeof trialPolicySchema>;

/** In a repository's stream. */
export const ledgerEventSchemas = [z.object({ type: z.literal('fallback-lifted') })] as const;

/** In the organisation's stream. */
export const trialEventSchemas = [z.object({ type: z.literal('trial-started'), trial: trialPolicySchema })] as const;
export type TrialEvent = z.infer<(typeof trialEventSchemas)[number]>;
