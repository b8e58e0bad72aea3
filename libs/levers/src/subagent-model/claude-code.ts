import type { AgentBinding } from '../binding';

export const claudeCode: AgentBinding = {
  chosenBy: /(^|\.)CLAUDE_CODE_SUBAGENT_(MODEL(_FORCE)?|NO_SMALL_MODELS)$/,
  isSupported: ({ hasPlugin }) => hasPlugin,
};
