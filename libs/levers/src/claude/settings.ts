import { type AgentContext, isSet } from '../binding';

const meteredLogin = /(^|\.)(apiKeyHelper|ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

/** Whether Claude Code's settings show a login that pays by the token. */
export const isClaudeMetered = (context: AgentContext): boolean => isSet(context, meteredLogin);

export const windowVariable = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';

/** The settings by which someone chooses when Claude Code compacts. */
export const choosesCompaction =
  /(^|\.)(--autocompact|autoCompact(Window|Enabled)|CLAUDE_CODE_AUTO_COMPACT_WINDOW|CLAUDE_AUTOCOMPACT_PCT_OVERRIDE|DISABLE_(AUTO_)?COMPACT)$/;
