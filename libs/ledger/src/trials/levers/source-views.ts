import type { TrialLever } from './lever';

/** The minifier's levels that keep names, imports and indentation, from the one that hides least. */
const levels = ['lossless', 'comments', 'docs'];

export const sourceViews: TrialLever = {
  name: 'source-views',
  summary: 'Show the agent minified source. A repository where a level does harm steps down to the next.',
  defaultValue: 'docs',
  choices: levels,
  gentler: (level) => levels[levels.indexOf(level) - 1],
};
