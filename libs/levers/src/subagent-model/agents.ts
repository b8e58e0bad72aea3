import type { AgentBinding } from '../binding';

export const agents: Record<string, AgentBinding> = {};
