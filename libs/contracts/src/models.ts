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

/** A lever's question to a model. The gateway adds the answer's JSON Schema to the instructions, and checks the answer. */
export interface ModelPrompt<Input = unknown, Answer = unknown> {
  purpose: ModelPurpose;
  instructions: string;
  render(input: Input): string;
  answer: z.ZodType<Answer>;
  /** Reasoning included, so leave room for a model that thinks first. */
  maxOutputTokens: number;
  /** What `doctor` asks the user's model. */
  knownCase: {
    input: Input;
    /** Ends the sentence "A sound model …". */
    expects: string;
    passes(answer: Answer): boolean;
  };
}

/** A request on its purpose's queue, under the id `hashOf(repo, request.id)`. */
export interface ModelJob {
  repo: string;
  request: ModelRequest;
  /** Whose data the request holds, so that erasing the actor erases the answer. */
  actor?: string;
  /** After this time nobody needs the answer, and the model is not asked. */
  expiresAt?: number;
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
