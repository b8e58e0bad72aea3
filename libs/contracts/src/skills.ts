import { z } from 'zod';

export const skillSettingsSchema = z.object({});
export const paperSkillSettings: Partial<z.infer<typeof skillSettingsSchema>> = {};

/** People's decisions, in a repository's stream. */
export const skillEventSchemas = [
  z.object({ type: z.literal('skill-decided'), skill: z.string(), decision: z.enum(['approve', 'pin', 'forget']) }),
] as const;
