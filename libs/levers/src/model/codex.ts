import type { AgentBinding } from '../binding';
import { mayChoose, smallerModels } from '../codex-models';

export const codex: AgentBinding = {
  // An effort was chosen with the default model in mind.
  chosenBy: /^(--model|model|model_reasoning_effort)$/,
  isSupported: (context, size) => mayChoose('model', smallerModels[size], context),
  // The smaller models would reason more than the default one does.
  apply: (size) => ({ args: ['-c', `model="${smallerModels[size] ?? ''}"`, '-c', 'model_reasoning_effort="low"'] }),
  retry: { on: ['refusal'] },
};
