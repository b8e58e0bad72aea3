import type { AgentBinding } from '../binding';
import type { Lever } from '../lever';

/** The minifier's levels that keep names, imports and indentation, from the one that hides least. */
const levels = ['lossless', 'comments', 'docs'];

const byPlugin: AgentBinding = {
  isSupported: ({ hasHooks }) => hasHooks,
};

export const sourceViews: Lever = {
  name: 'source-views',
  title: 'Source views',
  summary: 'Show the agent minified source. In a trial, a repository where a level does harm steps down to the next.',
  risk: 'task success',
  modes: {},
  defaultValue: 'docs',
  accepts: levels,
  gentler: (level) => levels[levels.indexOf(level) - 1],
  agents: { 'claude-code': byPlugin, opencode: byPlugin, pi: byPlugin },
};
