import type { CacheLifetime } from '@economizer/contracts/names';
import { isSet } from '../binding';
import type { Lever } from '../lever';
import { numberOf, type NumberSetting } from '../setting';
import { billedValue, simulate } from './simulate';

const tasks = { min: 1, max: 10_000, isInteger: true };

const settings = {
  decay: {
    name: 'ledger.cacheDecay',
    description: 'What each task leaves of older evidence on the cache lifetime.',
    default: 0.99,
    min: 0.5,
    max: 1,
  },
  headless: {
    name: 'ledger.cacheMinTasks',
    description: 'Timed headless tasks needed to choose a cache lifetime.',
    default: 2,
    ...tasks,
  },
  interactive: {
    name: 'ledger.cacheMinInteractiveTasks',
    description: "The same for interactive tasks, where people's pauses decide.",
    default: 10,
    ...tasks,
  },
  priorTasks: {
    name: 'ledger.cachePriorTasks',
    description: "The most tasks that the organisation's experience counts as.",
    default: 10,
    ...tasks,
    min: 0,
  },
} satisfies Record<string, NumberSetting>;

const meteredLogin = /(^|\.)(apiKeyHelper|ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

export const cache: Lever<CacheLifetime> = {
  name: 'cache',
  title: 'Cache lifetime',
  summary: "Choose the prompt cache's lifetime.",
  risk: 'none',
  modes: { default: 'on' },
  accepts: ['5m', '1h'],
  settings: Object.values(settings),
  describe: (lifetime) => (lifetime === '5m' ? '5 minutes' : '1 hour'),

  learning: (chosen, mode) => ({
    candidates: ['1h', '5m'],
    decay: numberOf(chosen, settings.decay),
    minTasks: numberOf(chosen, settings[mode]),
    priorTasks: numberOf(chosen, settings.priorTasks),
  }),
  billedValue,
  simulate,

  agents: {
    'claude-code': {
      chosenBy: /(^|\.)(promptCacheTtl|CLAUDE_CODE_PROMPT_CACHE_TTL|(EN|DIS)ABLE_PROMPT_CACHING|FORCE_PROMPT_CACHING)/,
      // Under a subscription nothing is metered, and the lifetime that would otherwise apply is not known.
      isSupported: (context) => (context.canAddFlags || context.hasPlugin) && isSet(context, meteredLogin),
      agentDefault: () => '5m',
      variables: ['CLAUDE_CODE_PROMPT_CACHE_TTL'],
      apply: (lifetime) => ({ env: { CLAUDE_CODE_PROMPT_CACHE_TTL: lifetime } }),
    },
  },
};
