import type { Lever } from '../lever';
import { claudeCode } from './claude-code';
import { codex, copilot, gemini, opencode, pi } from './others';

export const effort: Lever = {
  name: 'effort',
  title: 'Reasoning effort',
  summary: "Lower the model's reasoning effort.",
  risk: 'task success',
  modes: {},
  defaultValue: 'medium',
  accepts: ['low', 'medium', 'high'],
  chooses: ['effort'],
  isOfferedAsTrial: true,
  agents: { 'claude-code': claudeCode, codex, copilot, gemini, opencode, pi },
};
