import type { AgentBinding } from '../binding';
import { defaultModel, mayChoose, smallerModels } from '../codex-models';

export const codex: AgentBinding = {
  // An effort was chosen with the default model in mind.
  chosenBy: /^(--model|model|model_reasoning_effort)$/,
  // Codex gives up when a model is refused, so `run` must be able to start it again on its own.
  isSupported: (context, size) =>
    [context.canRetry, context.canRestart, context.isResumed].includes(true) &&
    mayChoose('model', smallerModels[size], context),
  apply(size, { mode, settings }) {
    // The smaller models would reason more than the default one does.
    const pairs = [`model="${smallerModels[size] ?? ''}"`, 'model_reasoning_effort="low"'];
    // On them the terminal interface would also ask for the priority tier, at twice the price.
    if (mode === 'interactive' && !settings.has('service_tier')) pairs.push('service_tier="default"');
    return { args: pairs.flatMap((pair) => ['-c', pair]) };
  },
  isOverriddenIn: ({ model }, size) => model !== smallerModels[size],
  // The terminal interface resumes a thread on its last model.
  retry: { on: ['refusal'], undo: ({ canRestart }) => (canRestart ? ['-c', `model="${defaultModel}"`] : []) },
};
