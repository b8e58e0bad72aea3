import type { AgentBinding } from '../binding';
import { none } from '../lever';
import { codex, pi } from './others';

export const agents: Record<string, AgentBinding> = {
  'claude-code': { isSupported: ({ hasPlugin }) => hasPlugin, agentDefault: () => none },
  codex,
  pi,
};
