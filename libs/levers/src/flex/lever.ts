import type { Lever } from '../lever';
import { agents } from './agents';
import { simulate } from './simulate';

export const flex: Lever = {
  name: 'flex',
  title: 'Flex tier',
  summary:
    "Run headless, metered work on the provider's half-price tier, and on the standard one when that is refused.",
  risk: 'slower',
  modes: { default: 'observe' },
  defaultValue: '600s',
  accepts: { pattern: /^([5-9]|[1-9]\d{1,3})s$/, description: 'the longest that a request may take, from 5s to 9999s' },
  describe: (deadline) => `until a request is refused or takes ${parseInt(deadline)} s`,
  isEstimated: true,
  simulate,
  agents,
};
