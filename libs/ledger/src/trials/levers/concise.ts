import type { TrialLever } from './lever';

export const concise: TrialLever = {
  name: 'concise',
  summary: 'Tell the agent to write less.',
  defaultValue:
    'Keep your messages short: do not announce steps, restate the task or repeat code that you have already shown. ' +
    'Do the work as thoroughly as ever.',
};
