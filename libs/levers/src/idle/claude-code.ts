import { type AgentBinding, type AgentContext, isSet } from '../binding';
import { choosesCompaction, isClaudeMetered } from '../claude/settings';
import { none } from '../lever';
import { parsePlan } from './value';

/** Whoever has chosen when Claude Code compacts still gets keep-alives. */
const mayCompact = (context: AgentContext): boolean =>
  context.mode === 'interactive' && !isSet(context, choosesCompaction) && !isSet(context, /^idleCompaction$/);

export const claudeCode: AgentBinding = {
  chosenBy: /(^|\.)DISABLE_PROMPT_CACHING$/,
  isSupported(context, value) {
    const { keepAlives, compact } = parsePlan(value);
    return context.hasPlugin && ((keepAlives > 0 && isClaudeMetered(context)) || (!!compact && mayCompact(context)));
  },
  agentDefault: () => none,
  start: async (context) =>
    new (await import('./live')).LiveIdle(context, isClaudeMetered(context.agent), mayCompact(context.agent)),
};
