import type { Lever } from '../lever';
import { agents } from './agents';

export const model: Lever = {
  name: 'model',
  title: 'Model',
  summary: 'Use a smaller model where the agent would have chosen a larger one by default.',
  risk: 'task success',
  modes: {},
  defaultValue: 'medium',
  accepts: ['small', 'medium'],
  chooses: ['model'],
  isOfferedAsTrial: true,
  describe: (size) => `at most the ${size} model`,
  agents,
};
