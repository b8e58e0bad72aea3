import type { AgentBinding } from '../binding';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { opencode } from './opencode';

export const agents: Record<string, AgentBinding> = { 'claude-code': claudeCode, codex, opencode };
