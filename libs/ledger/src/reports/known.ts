import type { Figures } from '@economizer/contracts/api/savings';

/** Null where any of our own model calls is unpriced. */
export function ownCallsUsdOf({ unpricedOwnTokens, computed }: Figures): number | null {
  return unpricedOwnTokens > 0 ? null : computed.ownCallsUsd;
}

/** Null where nothing has a price, or where the cost of our own calls cannot be taken off. */
export function netUsdOf(figures: Figures): number | null {
  return figures.costUsd === null || ownCallsUsdOf(figures) === null ? null : figures.computed.netUsd;
}

/** Not by tasks alone: a task counts under the model that it began with, so a subagents' model has requests and no task. */
export function isEmpty(figures: Figures): boolean {
  return figures.tasks === 0 && figures.requests === 0 && ownCallsUsdOf(figures) === 0;
}
