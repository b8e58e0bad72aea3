import type { TrialLever } from './lever';

export const effort: TrialLever = {
  name: 'effort',
  summary: "Lower the model's reasoning effort.",
  defaultValue: 'medium',
  choices: ['low', 'medium', 'high'],
};
