import type { AgentBinding } from '../binding';
import { tokensIn } from '../tokens';
import { codex } from './codex';
import { opencode, pi } from './on-request';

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
  codex,
  opencode,
  pi,
};
