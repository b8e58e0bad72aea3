import type { AgentBinding } from '../binding';
import type { Lever } from '../lever';
import { name } from './messages';

/** The minifier's levels that keep names, imports and indentation, from the one that hides least. */
const levels = ['lossless', 'comments', 'docs'];

const byPlugin: AgentBinding = {
  isSupported: ({ hasPlugin }) => hasPlugin,
  start: async (context) => new (await import('./live')).LiveViews(context),
};

export const sourceViews: Lever = {
  name,
  title: 'Source views',
  summary: 'Show the agent minified source. In a trial, a repository where a level does harm steps down to the next.',
  risk: 'task success',
  modes: {},
  defaultValue: 'docs',
  accepts: levels,
  gentler: (level) => levels[levels.indexOf(level) - 1],
  agents: { 'claude-code': byPlugin, opencode: byPlugin, pi: byPlugin },
};
