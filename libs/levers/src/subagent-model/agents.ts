import type { AgentBinding } from '../binding';
import { claudeCode } from './claude-code';
import { codex } from './codex';

export const agents: Record<string, AgentBinding> = { 'claude-code': claudeCode, codex };
