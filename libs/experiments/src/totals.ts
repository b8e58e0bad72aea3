import type { Digest } from '@economizer/contracts/digest';
import { isMainRequest } from '@economizer/simulation/cache';
import { costOfAll, type Pricing, ratesOf } from '@economizer/pricing/prices';
import { dollarsAt } from '@economizer/pricing/rates';
import type { Totals } from './statistics/experiment';
import { missPremium, promptSize } from '@economizer/pricing/usage';

export function noTotals(): Totals {
  return {
    tasks: 0,
    unpricedTasks: 0,
    interruptedTasks: 0,
    usd: 0,
    coldUsd: 0,
    reported: 0,
    solved: 0,
    reportedUsd: 0,
    reportedColdUsd: 0,
  };
}

/** `opening` is the size of the conversation's first prompt, where an earlier task sent it. */
export function totalsOf(task: Digest, pricing: Pricing, opening: number | undefined): Totals {
  const cost = costOfAll(task.turns, pricing);
  const usd = cost ?? 0;
  const coldUsd = coldStartUsd(task, pricing, opening);
  const reported = Number(task.outcome.source === 'reported');
  return {
    tasks: 1,
    unpricedTasks: Number(cost === null),
    interruptedTasks: Number(task.ending === 'interrupted'),
    usd,
    coldUsd,
    reported,
    solved: reported * Number(task.outcome.success),
    reportedUsd: reported * usd,
    reportedColdUsd: reported * coldUsd,
  };
}

/**
 * What the task's first request paid beyond the read price for the conversation's first prompt. Our own text is left
 * out: no other conversation could have cached it, and its cost must stay ours.
 */
function coldStartUsd(task: Digest, pricing: Pricing, opening: number | undefined): number {
  const first = task.turns.find(isMainRequest);
  const rates = first && ratesOf(first, pricing);
  if (!rates) return 0;
  const shareable = (opening ?? promptSize(first)) - (task.assignment?.applied.injectedTokens ?? 0);
  return dollarsAt(rates, missPremium(first.usage, shareable));
}
