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

export function describeValue(lever: string, value: string): string {
  return leverNamed(lever)?.describe?.(value) ?? value;
}
