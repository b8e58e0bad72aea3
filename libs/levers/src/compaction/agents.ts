import type { AgentBinding } from '../binding';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { opencode, pi } from './on-request';

export const agents: Record<string, AgentBinding> = { 'claude-code': claudeCode, codex, opencode, pi };
