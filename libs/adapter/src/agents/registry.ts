import { basename } from 'node:path';
import type { Agent } from './agent';
import { claudeCode } from './claude-code/agent';
import { codex } from './codex/agent';
import { copilot } from './copilot/agent';
import { gemini } from './gemini/agent';
import { opencode } from './opencode/agent';
import { pi } from './pi/agent';

// prettier-ignore
export const agents: readonly Agent[] = [
  claudeCode,
  codex,
  copilot,
  gemini,
  opencode,
  pi,
];

/** By its name, its program's name or its program's path. */
export function agentCalled(word: string): Agent | undefined {
  const name = basename(word)
    .toLowerCase()
    .replace(/\.(exe|[cm]?js)$/, '');
  return agents.find((agent) => agent.name === name || agent.program === name);
}
