import type { AgentBinding } from '../binding';

export const agents: Record<string, AgentBinding> = {
  codex: {
    isSupported: ({ canHoldRequests = false }) => canHoldRequests,
    start: async (context) => new (await import('./live')).CodexWait(context),
  },
};
