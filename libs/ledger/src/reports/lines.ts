import { dayOf } from '@economizer/contracts/day';
import type { OwnPrice } from '@economizer/contracts/ledger';
import { dollarsAt, ratesOf } from '@economizer/pricing/prices';
import { noUsage, promptTokens } from '@economizer/pricing/usage';
import { type Account, accountsOf, type Page, type RowKey } from '../books/page';

/** Accounts, `modelOutput` and `subscription` are in dollars. The others count tasks, requests or tokens. */
export type Measure =
  | Account
  | 'modelOutput'
  | 'subscription'
  | 'tasks'
  | 'requests'
  | 'unpricedRequests'
  | 'unpricedTokens'
  | 'unpricedOwnTokens'
  | 'input'
  | 'cacheRead'
  | 'cacheWrite'
  | 'cacheWrite1h'
  | 'output';

export type Amounts = Partial<Record<Measure, number>>;

/** A row of the books, priced. */
export interface Line {
  repository: string;
  day: string | null;
  month: string | null;
  team: string | null;
  agent: string | null;
  model: string | null;
  amounts: Amounts;
}

export function linesOf(repository: string, page: Page, prices: readonly OwnPrice[]): Line[] {
  return Object.entries(page.rows ?? {}).flatMap(([key, row]) => {
    const { tasks, requests, accounts } = row;
    const isCancelled = accountsOf(row).every(([, usage]) => Object.values(usage).every((tokens) => tokens === 0));
    if (tasks === 0 && requests === 0 && isCancelled) return [];
    const { at, team, agent, subscription, model, size } = JSON.parse(key) as RowKey;
    const rates = ratesOf(model, size, { at: at ?? undefined, own: prices, subscription });
    const used = { ...noUsage(), ...accounts.total };
    const amounts: Amounts = { tasks, requests, ...used };
    if (rates) {
      for (const [account, usage] of accountsOf(row)) amounts[account] = dollarsAt(rates, { ...noUsage(), ...usage });
      amounts.modelOutput = (used.output * rates.output) / 1e6;
      if (subscription) amounts.subscription = amounts.total ?? 0;
    } else {
      const own = { ...noUsage(), ...accounts.ownCalls };
      amounts.unpricedOwnTokens = promptTokens(own) + own.output;
      amounts.unpricedRequests = requests;
      amounts.unpricedTokens = promptTokens(used) + used.output + amounts.unpricedOwnTokens;
    }
    const day = at === null ? null : dayOf(at);
    return { repository, day, month: day?.slice(0, 7) ?? null, team, agent, model: model || null, amounts };
  });
}
