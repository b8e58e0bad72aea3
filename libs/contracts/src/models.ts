import { z } from 'zod';
import { usageSchema } from './trace';

export const modelPurposeSchema = z.enum(['propose-skills', 'judge-relevance', 'judge-loop']);
export type ModelPurpose = z.infer<typeof modelPurposeSchema>;

/** A question for the controller's own model, as a rule puts it. */
export interface ModelRequest {
  /** Derived from what is asked, so that a rebuild meets the recorded answer and asks nothing. */
  id: string;
  purpose: ModelPurpose;
  /** The task that is charged for the call. */
  task: string;
  input: unknown;
}

export const modelAnsweredSchema = z.object({
  type: z.literal('model-answered'),
  request: z.string(),
  purpose: modelPurposeSchema,
  task: z.string(),
  model: z.string(),
  usage: usageSchema.describe('Of every attempt that was billed.'),
  answer: z.unknown().optional().describe('Absent where the model gave none that fits its schema.'),
  failure: z.string().optional(),
});
export type ModelAnswered = z.infer<typeof modelAnsweredSchema>;
