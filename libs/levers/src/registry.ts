import { cache } from './cache/lever';
import { compaction } from './compaction/lever';
import { concise } from './concise/lever';
import { effort } from './effort/lever';
import { escalate } from './escalate/lever';
import { flex } from './flex/lever';
import { idle } from './idle/lever';
import type { Lever } from './lever';
import { listings } from './listings/lever';
import { model } from './model/lever';
import { polling } from './polling/lever';
import { sourceViews } from './source-views/lever';
import { subagentModel } from './subagent-model/lever';

/** Every lever that sets a value, in the order in which the simulation applies them. */
// prettier-ignore
export const levers: readonly Lever[] = [
  listings,
  polling,
  cache,
  idle,
  compaction,
  subagentModel,
  model,
  effort,
  concise,
  sourceViews,
  escalate,
  flex,
];

export function leverNamed(name: string): Lever | undefined {
  return levers.find((lever) => lever.name === name);
}

/** Those of these levers that may choose the main thread's model, or its effort. The one that is applied last is first. */
export function leversChoosing(what: 'model' | 'effort', names: readonly string[]): string[] {
  return levers.flatMap(({ name, chooses }) => (chooses?.includes(what) && names.includes(name) ? name : [])).reverse();
}

export function describeValue(lever: string, value: string): string {
  return leverNamed(lever)?.describe?.(value) ?? value;
}
