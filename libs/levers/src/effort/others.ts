import type { AgentBinding } from '../binding';
import { defaultEffortOf } from '../codex-models';
import { rankOf } from './levels';

/** Code of ours inside the agent asks before each request. */
const start: AgentBinding['start'] = async (context) => new (await import('./live')).LiveEffort(context);

/** A flag at launch leaves the person free to change the effort. */
function byFlags(
  chosenBy: RegExp,
  ownOn: (model?: string) => string,
  argsFor: (level: string) => string[],
): AgentBinding {
  return {
    chosenBy,
    isSupported: ({ canAddFlags }) => canAddFlags,
    lowers: (level, { model }) => rankOf(level) < rankOf(ownOn(model)),
    isOverriddenIn: ({ effort }, level) => effort !== undefined && effort !== level,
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

/** An extension that set pi's level would save it as the person's own, so without a flag each request is changed. */
export const pi: AgentBinding = {
  chosenBy: /^(--thinking|defaultThinkingLevel)$/,
  isSupported: ({ canAddFlags, hasPlugin }) => canAddFlags || hasPlugin,
  lowers: (level) => level === 'low',
  apply: (level, { canAddFlags }) => (canAddFlags ? { args: ['--thinking', level] } : {}),
  start,
};

export const opencode: AgentBinding = {
  chosenBy: /^--variant$|\.(variant|effort|reasoningEffort|reasoning_effort)$|\.(thinking|thinkingConfig|reasoning)\./,
  isSupported: ({ hasPlugin }) => hasPlugin,
  start,
};

/** Gemini CLI has no flag for it, and a setting would hold for every conversation. */
export const gemini: AgentBinding = {
  chosenBy: /\.thinkingConfig\./,
  isSupported: ({ hasPlugin }) => hasPlugin,
  lowers: (level) => level !== 'high',
  start,
};
