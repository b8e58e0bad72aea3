import type { AgentBinding } from '../binding';
import { codex } from './codex';

export const agents: Record<string, AgentBinding> = { codex };
