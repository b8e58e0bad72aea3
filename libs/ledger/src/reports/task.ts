import type { Answer } from '@economizer/contracts/api/route';
import type { getTaskCost } from '@economizer/contracts/api/savings';
import type { Digest } from '@economizer/contracts/digest';
import { countGaps, type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import type { PriceFinder } from '@economizer/pricing/finder';
import { PriceChecks } from '@economizer/pricing/notes';
import type { OwnCall } from '../books/page';
import { costOf, costOfAll, pricingOf } from '@economizer/pricing/prices';

export function taskCost(task: Digest, calls: readonly OwnCall[], priceOf: PriceFinder): Answer<typeof getTaskCost> {
  const pricing = pricingOf(task, priceOf);
  const gaps: GapCounts = {};
  countGaps(gaps, task.gaps);
  return {
    costUsd: costOfAll(task.turns, pricing),
    turnsUsd: task.turns.map((turn) => costOf(turn, pricing)),
    notes: [...gapNotes(gaps), ...new PriceChecks().addAll(task.turns, pricing).notes()],
    ownCalls: calls.map(({ purpose, model, usage, at }) => ({
      purpose,
      model,
      at,
      usd: costOf({ model, usage }, { at, priceOf }),
    })),
  };
}
