import type { Lever } from '../lever';
import { agents } from './agents';
import { simulate } from './simulate';

export const polling: Lever = {
  name: 'polling',
  title: 'Polling',
  summary: 'Wait for a slow command to end, in place of asking the model about it again and again.',
  risk: 'slower to react',
  modes: { default: 'observe', lean: 'on' },
  defaultValue: '120s',
  accepts: { pattern: /^([5-9]|[1-9]\d|[12]\d\d)s$/, description: 'the longest wait, from 5s to 299s' },
  describe: (wait) => `wait up to ${parseInt(wait)} s`,
  isEstimated: true,
  simulate,
  agents,
};
