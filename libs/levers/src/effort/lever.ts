import type { AgentBinding } from '../binding';
import type { Lever } from '../lever';
import { codex, copilot, pi } from './others';

/** Effort is set only at launch, where it leaves the person free to change it. */
function byFlags(chosenBy: RegExp, argsFor: (effort: string) => string[]): AgentBinding {
  return { chosenBy, isSupported: ({ canAddFlags }) => canAddFlags, apply: (effort) => ({ args: argsFor(effort) }) };
}

export const effort: Lever = {
  name: 'effort',
  title: 'Reasoning effort',
  summary: "Lower the model's reasoning effort.",
  risk: 'task success',
  modes: {},
  defaultValue: 'medium',
  accepts: ['low', 'medium', 'high'],
  agents: {
    'claude-code': byFlags(/(^|\.)(--effort|effortLevel|maxEffortLevel|CLAUDE_CODE_EFFORT_LEVEL)$/, (level) => [
      `--effort=${level}`,
    ]),
    codex,
    copilot,
    pi,
  },
};
