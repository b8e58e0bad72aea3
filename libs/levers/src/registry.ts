import { cache } from './cache/lever';
import { concise } from './concise/lever';
import { effort } from './effort/lever';
import type { Lever } from './lever';
import { sourceViews } from './source-views/lever';

/** Every lever that sets a value, in the order in which the simulation applies them. */
// prettier-ignore
export const levers: readonly Lever[] = [
  cache,
  effort,
  concise,
  sourceViews,
];

export function leverNamed(name: string): Lever | undefined {
  return levers.find((lever) => lever.name === name);
}

export function describeValue(lever: string, value: string): string {
  return leverNamed(lever)?.describe?.(value) ?? value;
}
