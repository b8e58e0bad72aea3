import { type AgentBinding, type AgentContext, isSet } from '../binding';
import { claudeAlias } from '../claude/models';

/** With these, the agent's default may be no larger than ours, or ours may be forbidden. Only the mod can tell. */
const limitsModels = /(^|\.)((enforceA|a)vailableModels|deniedModels|modelOverrides|ANTHROPIC_DEFAULT_\w+_MODEL)(\.|$)/;

/** By a flag, Claude Code's prompt and its summaries follow the model too. */
const takesFlag = (context: AgentContext): boolean => context.canAddFlags && !isSet(context, limitsModels);

export const claudeCode: AgentBinding = {
  chosenBy: /^(--(fallback-)?model|model|fallbackModel|--agent|agent|fastMode|(env\.)?ANTHROPIC_(DEFAULT_)?MODEL)$/,
  isSupported: (context) => context.hasPlugin || takesFlag(context),
  apply: (size, context) =>
    takesFlag(context) ? { args: [`--model=${claudeAlias(size)}`, '--fallback-model=default'] } : {},
};
