import type { AgentBinding, AgentContext } from '../binding';
import { isClaudeMetered } from '../claude/settings';
import { lifetimesIn } from './simulate';

/** It moves the folder's name and the like into the first message, so that a fleet's jobs share one cached prefix. */
const samePrefix = '--exclude-dynamic-system-prompt-sections';

const ciVariables = ['CI', 'JENKINS_URL', 'TF_BUILD'];

function sharesPrefix({ mode, canAddFlags, settings }: AgentContext): boolean {
  const isCi = ciVariables.some((name) => settings.has(name) && !/^(0|false)$/i.test(String(settings.get(name))));
  return isCi && canAddFlags && mode === 'headless' && !settings.has(samePrefix);
}

export const claudeCode: AgentBinding = {
  chosenBy:
    /(^|\.)((subagentP|p)romptCacheTtl|CLAUDE_CODE_(SUBAGENT_)?PROMPT_CACHE_TTL|(EN|DIS)ABLE_PROMPT_CACHING|FORCE_PROMPT_CACHING)/,
  // Under a subscription nothing is metered, and the lifetime that would otherwise apply is not known.
  isSupported: (context) => (context.canAddFlags || context.hasPlugin) && isClaudeMetered(context),
  agentDefault: () => '5m',
  variables: ['CLAUDE_CODE_PROMPT_CACHE_TTL', 'CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL'],
  apply(value, context) {
    const { main, subagents } = lifetimesIn(value);
    const apart: Record<string, string> =
      subagents === '1h' ? { CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL: subagents } : {};
    return { args: sharesPrefix(context) ? [samePrefix] : [], env: { CLAUDE_CODE_PROMPT_CACHE_TTL: main, ...apart } };
  },
};
