import type { AgentBinding } from '../binding';
import { defaultEffortOf } from '../codex-models';

const levels = ['low', 'medium', 'high'];

/** Effort is set only at launch, where it leaves the person free to change it. */
function byFlags(
  chosenBy: RegExp,
  ownOn: (model?: string) => string,
  argsFor: (level: string) => string[],
): AgentBinding {
  return {
    chosenBy,
    isSupported: ({ canAddFlags }) => canAddFlags,
    lowers: (level, { model }) => levels.indexOf(level) < levels.indexOf(ownOn(model)),
    apply: (level) => ({ args: argsFor(level) }),
  };
}

export const codex = byFlags(/^model_reasoning_effort$/, defaultEffortOf, (level) => [
  '-c',
  `model_reasoning_effort="${level}"`,
]);

/** Its own depends on the model, which its service chooses. So only the lowest level is sure to be no higher. */
export const copilot = byFlags(
  /(^|\.)(--reasoning-effort|effortLevel)$/,
  () => 'medium',
  (level) => [`--reasoning-effort=${level}`],
);

export const pi = byFlags(
  /^(--thinking|defaultThinkingLevel)$/,
  () => 'medium',
  (level) => ['--thinking', level],
);
