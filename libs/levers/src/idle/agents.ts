import type { AgentBinding } from '../binding';
import { claudeCode } from './claude-code';
import { codex, pi } from './others';

export const agents: Record<string, AgentBinding> = { 'claude-code': claudeCode, codex, pi };
