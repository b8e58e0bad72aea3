import { dayOf } from '@economizer/format/day';
import type { GapCounts } from '@economizer/contracts/gaps';
import type { PriceFinder } from '@economizer/pricing/finder';
import { modelName } from '@economizer/pricing/names';
import { type PriceCheck, priceUsage } from '@economizer/pricing/notes';
import { dollarsAt } from '@economizer/pricing/rates';
import { addUsage, noUsage, promptTokens } from '@economizer/pricing/usage';
import { type Account, accountsOf, type Page, type RowKey } from '../books/page';

/** Accounts, `modelOutput`, `subscription` and `reported` are in dollars. The others count tasks, requests or tokens. */
export type Measure =
  | Account
  | 'modelOutput'
  | 'subscription'
  | 'reported'
  | 'tasks'
  | 'requests'
  | 'unpricedRequests'
  | 'unpricedOwnTokens'
  | 'input'
  | 'cacheRead'
  | 'cacheWrite'
  | 'cacheWrite1h'
  | 'output';

export type Amounts = Partial<Record<Measure, number>>;

/** A row of the books, priced. */
export interface Line extends Pick<RowKey, 'team' | 'agent' | 'tier' | 'speed'> {
  repository: string;
  day: string | null;
  month: string | null;
  model: string | null;
  amounts: Amounts;
  gaps?: GapCounts;
  check?: PriceCheck;
}

export function linesOf(repository: string, page: Page, priceOf: PriceFinder): Line[] {
  return Object.entries(page.rows ?? {}).flatMap(([text, row]) => {
    const { tasks, requests, accounts, gaps, reportedNanoUsd } = row;
    const isCancelled = accountsOf(row).every(([, usage]) => Object.values(usage).every((tokens) => tokens === 0));
    if (tasks === 0 && requests === 0 && isCancelled) return [];
    const key = JSON.parse(text) as RowKey;
    const { at, team, agent, subscription, model, tier, speed, size } = key;
    const used = { ...noUsage(), ...accounts.total };
    const own = { ...noUsage(), ...accounts.ownCalls };
    const billed = { ...key, usage: addUsage({ ...used }, own), reportedUsd: reportedNanoUsd && reportedNanoUsd / 1e9 };
    const { rates, check } = priceUsage(billed, size, { priceOf, at: at ?? undefined, subscription });
    const amounts: Amounts = { tasks, requests, ...used };
    if (rates) {
      for (const [account, usage] of accountsOf(row)) amounts[account] = dollarsAt(rates, { ...noUsage(), ...usage });
      amounts.modelOutput = (used.output * rates.output) / 1e6;
      if (subscription) amounts.subscription = amounts.total ?? 0;
      if (check?.kind === 'reported') amounts.reported = check.usd;
    } else {
      amounts.unpricedOwnTokens = promptTokens(own) + own.output;
      amounts.unpricedRequests = requests;
    }
    const day = at === null ? null : dayOf(at);
    const month = day?.slice(0, 7) ?? null;
    return { repository, day, month, team, agent, model: modelName(model) || null, tier, speed, amounts, gaps, check };
  });
}
