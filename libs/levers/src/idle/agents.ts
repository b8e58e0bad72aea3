import type { AgentBinding } from '../binding';
import { none } from '../lever';

export const agents: Record<string, AgentBinding> = {
  'claude-code': { isSupported: ({ hasPlugin }) => hasPlugin, agentDefault: () => none },
};
