import { z } from 'zod';
import { agentSchema, nameSchema } from './names';

const share = z.number().min(0).max(1);

export const toolSettingsSchema = z.object({
  evidence: z
    .enum(['rate', 'streak'])
    .default('rate')
    .describe('What masks a tool: a low use rate, or a streak of conversations that left it uncalled.'),
  minConversations: z
    .int()
    .min(1)
    .default(5)
    .describe('How many conversations must have been offered a tool before it is masked; the length of a streak (k).'),
  maskBelow: share.default(0.02).describe('Mask a tool whose use rate is below this.'),
  unmaskAbove: share.default(0.05).describe('Unmask a tool whose use rate is above this.'),
  halfLife: z
    .number()
    .min(1)
    .default(50)
    .describe('After this many more offers of a tool, a conversation counts half.'),
  priorWeight: z
    .number()
    .min(0)
    .default(3)
    .describe("As how many conversations the organisation's rates count in a new repository. 0 ignores them."),
  settleConversations: z
    .int()
    .min(0)
    .default(10)
    .describe('After a mask changes, further tools wait this many conversations and join it together.'),
  minTokens: z
    .int()
    .min(0)
    .default(500)
    .describe("A mask of the agent's own tools that removes fewer does not repay a cache apart from the controls'."),
  auditEvery: z
    .int()
    .min(0)
    .default(0)
    .describe(
      'Every R-th conversation gets all tools, and keeps for good those it calls. 0 leaves it to the controls.',
    ),
  forgetAfter: z.int().min(1).default(20).describe('Forget a tool that this many catalogs in a row have lacked.'),
  maskDeferred: z.boolean().default(false).describe('Also mask tools that the agent offers by name only.'),
  keepInteractive: z
    .boolean()
    .default(true)
    .describe('Keep the ask-user, plan, subagent and web tools in interactive mode.'),
  keep: z.array(nameSchema).max(200).default([]).describe('Names of tools that are never masked.'),
  relevanceJudge: z.boolean().default(false).describe('Ask a model which tools a headless task needs.'),
  relevanceDeadlineMs: z.int().min(1).max(30_000).default(3000).describe('After this long the judge masks nothing.'),
});
export type ToolSettings = z.infer<typeof toolSettingsSchema>;

export const paperToolSettings: Partial<ToolSettings> = {
  evidence: 'streak',
  minConversations: 3,
  priorWeight: 0,
  settleConversations: 0,
  minTokens: 0,
  auditEvery: 5,
  maskDeferred: true,
  keepInteractive: false,
  relevanceJudge: true,
};

export const toolChoiceSchema = z.object({
  tool: nameSchema,
  agent: agentSchema.optional().describe('Without it, for every agent.'),
});
export type ToolChoice = z.infer<typeof toolChoiceSchema>;

/** People's decisions, in a repository's stream. A restored tool is never masked until it is released. */
export const toolEventSchemas = [
  toolChoiceSchema.extend({ type: z.literal('tool-restored') }),
  toolChoiceSchema.extend({ type: z.literal('tool-released') }),
] as const;
