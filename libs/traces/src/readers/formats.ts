import { atif } from './atif';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import type { Format } from './format';
import { gemini } from './gemini';
import { miniSweAgent } from './mini-swe-agent';
import { openCode } from './opencode';
import { pi } from './pi';
import { sweAgent } from './swe-agent';

export const formats: readonly Format[] = [
  claudeCode,
  codex,
  copilot,
  gemini,
  openCode,
  pi,
  miniSweAgent,
  sweAgent,
  atif,
];
