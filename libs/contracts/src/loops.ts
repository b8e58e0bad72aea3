import { z } from 'zod';

export const loopSettingsSchema = z.object({});
export const paperLoopSettings: Partial<z.infer<typeof loopSettingsSchema>> = {};

/** The thresholds by which an adapter watches a task. */
export const guardPolicySchema = z.object({});
export type GuardPolicy = z.infer<typeof guardPolicySchema>;
