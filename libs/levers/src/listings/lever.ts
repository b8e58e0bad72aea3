import { count } from '@economizer/format/figures';
import type { Lever } from '../lever';
import { name } from './claude-code';
import { simulate } from './simulate';
import { fromUse, settings } from './use';
import { entriesIn, valuePattern } from './value';

export const listings: Lever = {
  name,
  title: 'Listings',
  summary: 'List the skills and agent types that a repository does not use by name only.',
  risk: 'harder to find',
  modes: { default: 'observe', lean: 'on' },
  accepts: { pattern: valuePattern, description: 'ids of entries with their tokens, such as `a1f:120,03c:50`' },
  settings: Object.values(settings),
  describe: (value) => `${count(entriesIn(value).size)} by name only`,
  fromUse,
  simulate,
  agents: {
    'claude-code': {
      chosenBy: /^skillOverrides\b/,
      isSupported: ({ canRewritePrompt = false }) => canRewritePrompt,
      start: async (context) => new (await import('./live')).LiveListings(context),
    },
  },
};
