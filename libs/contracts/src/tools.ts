import { z } from 'zod';

export const toolSettingsSchema = z.object({
  relevanceJudge: z.boolean().default(false).describe('Ask a model which tools a headless task needs.'),
});
export const paperToolSettings: Partial<z.infer<typeof toolSettingsSchema>> = { relevanceJudge: true };

/** People's decisions, in a repository's stream. */
export const toolEventSchemas = [z.object({ type: z.literal('tool-restored'), tool: z.string() })] as const;
