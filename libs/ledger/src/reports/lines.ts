import { dayOf } from '@economizer/format/day';
import type { Grouping } from '@economizer/contracts/api/savings';
import type { Gap } from '@economizer/contracts/gaps';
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
  | 'output'
  | `gap:${Gap}`
  // The figures of the line's price check.
  | 'check:tokens'
  | 'check:usd'
  | 'check:reportedUsd';

export type Amounts = Partial<Record<Measure, number>>;

/** `check` is the JSON of a `PriceCheck` without its figures. */
export type Dimension = Grouping | 'check';

/** Null where unknown. */
export type Key = string | null;

/** A row of the books, priced; or the sum of many. One under a pull request has the day of the merge. */
export type Line = Record<Dimension, Key> & { amounts: Amounts };

export function linesOf(repository: string, page: Page, priceOf: PriceFinder): Line[] {
  return Object.entries(page.rows ?? {}).flatMap(([text, row]) => {
    const { tasks, requests, accounts, gaps, reportedNanoUsd } = row;
    const isCancelled = accountsOf(row).every(([, usage]) => Object.values(usage).every((tokens) => tokens === 0));
    if (tasks === 0 && requests === 0 && isCancelled) return [];
    const key = JSON.parse(text) as RowKey;
    const { at, team, actor, workload = null, agent, subscription, model, size, merge } = key;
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
    for (const [gap, count] of Object.entries(gaps ?? {})) amounts[`gap:${gap as Gap}`] = count;
    const time = merge?.at ?? at;
    const day = time === null ? null : dayOf(time);
    return {
      repository,
      month: day?.slice(0, 7) ?? null,
      day,
      team,
      actor,
      workload,
      agent,
      model: modelName(model) || null,
      'pull-request': merge ? repository + merge.name : null,
      check: check ? withoutFigures(check, amounts) : null,
      amounts,
    };
  });
}

/** Moves a check's figures to `amounts`, where they add up like any others. */
function withoutFigures(check: PriceCheck, amounts: Amounts): string {
  return JSON.stringify(check, (name, value: unknown) => {
    if (typeof value !== 'number') return value;
    amounts[`check:${name}` as Measure] = value;
    return undefined;
  });
}

export function checkOf({ check, amounts }: Line): PriceCheck | undefined {
  if (check === null) return undefined;
  const { 'check:tokens': tokens = 0, 'check:usd': usd = 0, 'check:reportedUsd': reportedUsd = 0 } = amounts;
  return { tokens, usd, reportedUsd, ...JSON.parse(check) } as PriceCheck;
}
