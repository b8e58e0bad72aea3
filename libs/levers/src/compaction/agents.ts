import type { AgentBinding } from '../binding';
import { tokensIn } from '../tokens';

/** Claude Code compacts this far below its window. */
const claudeReserve = 33_000;

export const agents: Record<string, AgentBinding> = {
  'claude-code': {
    chosenBy:
      /(^|\.)(--autocompact|autoCompact(Window|Enabled)|CLAUDE_CODE_AUTO_COMPACT_WINDOW|CLAUDE_AUTOCOMPACT_PCT_OVERRIDE|DISABLE_(AUTO_)?COMPACT)$/,
    isSupported: ({ canAddFlags, hasPlugin }) => canAddFlags || hasPlugin,
    agentDefault: () => '367k',
    variables: ['CLAUDE_CODE_AUTO_COMPACT_WINDOW'],
    apply: (size) => ({ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: String((tokensIn(size) ?? 0) + claudeReserve) } }),
  },
  codex: {
    chosenBy: /^model_auto_compact_token_limit$/,
    isSupported: ({ canAddFlags }) => canAddFlags,
    agentDefault: () => '245k',
    apply: (size) => ({ args: ['-c', `model_auto_compact_token_limit=${tokensIn(size) ?? 0}`] }),
  },
};
