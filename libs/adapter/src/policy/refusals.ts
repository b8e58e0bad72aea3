import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { dayMs } from '@economizer/format/day';
import type { AgentContext } from '@economizer/levers/binding';
import { attempt, changedAt, writeWhole } from '../files';

/** After so long it is tried again, since providers add to what they offer. */
const rememberedMs = 7 * dayMs;

/** What an agent's provider has refused for good, such as a model or its flex tier: a file for each. */
export function refusalsOf(home: string, agent: string): NonNullable<AgentContext['refusals']> {
  const fileOf = (lever: string, model: string): string => join(home, 'refused', hashOf(agent, lever, model));
  return {
    has: (lever, model) => Date.now() - changedAt(fileOf(lever, model)) < rememberedMs,
    add: (lever, model) => attempt(() => writeWhole(fileOf(lever, model), `${agent} ${lever} ${model}\n`)),
  };
}
