import type { AgentBinding } from '../binding';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { gemini, opencode, pi } from './others';

export const agents: Record<string, AgentBinding> = { 'claude-code': claudeCode, codex, gemini, opencode, pi };
