import { presetMode } from './lever';
import { levers } from './registry';

/** What the preset `lean` would serve, given what has been learned. */
export function leanValues(learned: Record<string, string | undefined>): Record<string, string | undefined> {
  const on = levers.filter((lever) => presetMode(lever, 'lean') === 'on');
  return Object.fromEntries(on.map(({ name, defaultValue }) => [name, defaultValue ?? learned[name]]));
}
