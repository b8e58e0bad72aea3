import type { Budget, Standing } from '@economizer/contracts/budgets';
import { accountOf, type Budgets, type Spender } from './accounts';

/** As much of a line of the ledger's books as budgets read. */
export interface SpendLine extends Spender {
  day?: string | null;
  amounts: { total?: number; subscription?: number; unpricedRequests?: number };
}

/** A budget and what was spent under it. */
export type Spend = Omit<Standing, 'forecast'>;

/** Work under a subscription adds nothing to the bill. */
export const meteredUsd = ({ amounts: { total = 0, subscription = 0 } }: SpendLine): number => total - subscription;

export const unspent = (budget: Budget): Spend => ({ ...budget, spentUsd: 0, subscriptionUsd: 0, unpricedRequests: 0 });

/** All of it is unpriced. */
export const isUnknown = ({ spentUsd, unpricedRequests }: Pick<Spend, 'spentUsd' | 'unpricedRequests'>): boolean =>
  spentUsd === 0 && unpricedRequests > 0;

/** By account. A budget under which nothing was spent is left out. */
export function spendUnder(budgets: Budgets, lines: readonly SpendLine[]): Map<string, Spend> {
  const accounts = new Map<string, Spend>();
  for (const line of lines) {
    for (const budget of budgets.covering(line)) {
      const account = accountOf(budget);
      const spend = accounts.get(account) ?? unspent(budget);
      accounts.set(account, spend);
      spend.spentUsd += meteredUsd(line);
      spend.subscriptionUsd += line.amounts.subscription ?? 0;
      spend.unpricedRequests += line.amounts.unpricedRequests ?? 0;
    }
  }
  return accounts;
}

/** Replicas add the same amounts in different orders, and must agree on a sum that is exactly at a threshold. */
const roundingUsd = 1e-7;

export function hasReached({ spentUsd, monthlyUsd }: Pick<Spend, 'spentUsd' | 'monthlyUsd'>, percent = 100): boolean {
  return spentUsd + roundingUsd >= (monthlyUsd * percent) / 100;
}

/** The narrowest cap over this spender that is spent. */
export function reachedCap(budgets: Budgets, spent: ReadonlyMap<string, Spend>, spender: Spender): Budget | undefined {
  return budgets
    .covering(spender)
    .find((budget) => budget.cap && hasReached({ ...budget, spentUsd: spent.get(accountOf(budget))?.spentUsd ?? 0 }));
}
