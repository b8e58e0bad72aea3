import type { Lever } from '../lever';
import { numberOf, type NumberSetting } from '../setting';
import { claudeCode } from './claude-code';
import { billedValue, lifetimesIn, simulate } from './simulate';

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

export const cache: Lever = {
  name: 'cache',
  title: 'Cache lifetime',
  summary: "Choose the prompt cache's lifetime.",
  risk: 'none',
  modes: { default: 'on' },
  accepts: ['5m', '1h', '5m/1h', '1h/1h'],
  settings: Object.values(settings),
  describe(value) {
    const { main, subagents } = lifetimesIn(value);
    return (main === '5m' ? '5 minutes' : '1 hour') + (subagents === '1h' ? ', and 1 hour for subagents' : '');
  },

  learning: (chosen, mode) => ({
    candidates: ['1h', '5m', '1h/1h', '5m/1h'],
    decay: numberOf(chosen, settings.decay),
    minTasks: numberOf(chosen, settings[mode]),
    priorTasks: numberOf(chosen, settings.priorTasks),
  }),
  billedValue,
  simulate,
  advice(recorded) {
    const { billing, assignment } = recorded.task;
    if (billing === 'subscription') return 'Under a subscription the cache lifetime is left as Claude Code sets it.';
    // On metered use Claude Code writes for 5 minutes unless someone asks for more.
    if (assignment?.applied.values?.cache || (billedValue(recorded) ?? '5m') === '5m') return undefined;
    return 'These tasks wrote to the cache for an hour, by a subscription or by your own setting, which we never change. On metered use, remove CLAUDE_CODE_PROMPT_CACHE_TTL, ENABLE_PROMPT_CACHING_1H and promptCacheTtl.';
  },

  agents: { 'claude-code': claudeCode },
};
