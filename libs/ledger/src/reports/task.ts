import type { Answer } from '@economizer/contracts/api/route';
import type { getTaskCost } from '@economizer/contracts/api/savings';
import type { Digest } from '@economizer/contracts/digest';
import type { LedgerSettings } from '@economizer/contracts/ledger';
import type { OwnCall } from '../books/page';
import { costOf, costOfAll, pricingOf } from '@economizer/pricing/prices';

export function taskCost(
  task: Digest,
  calls: readonly OwnCall[],
  settings: LedgerSettings,
): Answer<typeof getTaskCost> {
  const pricing = pricingOf(task, settings);
  return {
    costUsd: costOfAll(task.turns, pricing),
    turnsUsd: task.turns.map((turn) => costOf(turn, pricing)),
    ownCalls: calls.map(({ purpose, model, usage, at }) => ({
      purpose,
      model,
      at,
      usd: costOf({ model, usage }, { at, own: settings.prices }),
    })),
  };
}
