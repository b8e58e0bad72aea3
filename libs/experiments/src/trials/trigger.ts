import type { Digest } from '@economizer/contracts/digest';
import { leverNamed } from '@economizer/levers/registry';
import { pricedCost, type Pricing } from '@economizer/pricing/prices';
import type { Observed } from '../statistics/experiment';

/** Where one conversation met a lever's trigger. It is kept by prompt, since tasks come in any order and are corrected. */
export interface Trigger {
  /** The lever's value, as both arms recorded it. */
  value: string;
  /** Each task's cost, and for one that met the trigger, its cost from there on. */
  byPrompt: Record<number, [usd: number, fromTriggerUsd?: number]>;
}

/** Undefined where whole conversations are compared: the lever has no trigger, or the adapter recorded no value. */
export function triggerFor(lever: string, value: string | undefined): Trigger | undefined {
  return value !== undefined && leverNamed(lever)?.trigger ? { value, byPrompt: {} } : undefined;
}

export function addToTrigger({ value, byPrompt }: Trigger, lever: string, task: Digest, pricing: Pricing): void {
  const first = leverNamed(lever)?.trigger?.(task, value) ?? -1;
  const usd = pricedCost(task.turns, pricing);
  byPrompt[task.prompt] = first < 0 ? [usd] : [usd, pricedCost(task.turns.slice(first), pricing)];
}

/** Cost counts from the trigger on. Cost per success stays whole, since a failure wastes what came before too. */
export function fromTrigger(whole: Observed, { byPrompt }: Trigger): Observed {
  let usd: number | undefined;
  // Whole-number keys come in their order.
  for (const [taskUsd, fromTriggerUsd] of Object.values(byPrompt))
    usd = usd === undefined ? fromTriggerUsd : usd + taskUsd;
  return { ...whole, usd: usd ?? 0, coldUsd: 0, untouchedUsd: whole.usd - (usd ?? 0), isUntouched: usd === undefined };
}
