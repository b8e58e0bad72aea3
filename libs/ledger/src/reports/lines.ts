import { dayOf } from '@economizer/contracts/day';
import type { OwnPrice } from '@economizer/contracts/ledger';
import { accounts, columnOf, type Page, type RowKey, usageIn } from '../books/page';
import { dollarsAt, ratesOf } from '@economizer/pricing/prices';
import { promptTokens } from '@economizer/pricing/usage';

const measures = [
  ...accounts,
  'modelOutput',
  'subscription',
  'tasks',
  'requests',
  'unpricedRequests',
  'unpricedTokens',
  'unpricedOwnTokens',
  'input',
  'cacheRead',
  'cacheWrite',
  'cacheWrite1h',
  'output',
] as const;
export type Measure = (typeof measures)[number];

/** Dollars of each account, and counts. An array, because a report adds up a hundred thousand of them. */
export type Amounts = number[];

export const indexOf = Object.fromEntries(measures.map((name, index) => [name, index])) as Record<Measure, number>;

export function noAmounts(): Amounts {
  return new Array<number>(measures.length).fill(0);
}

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
  const lines: Line[] = [];
  for (const [key, row] of Object.entries(page.rows ?? {})) {
    if (row.every((amount) => amount === 0)) continue;
    const [at, team, agent, subscription, model, size] = JSON.parse(key) as RowKey;
    const rates = ratesOf(model, size, { at: at ?? undefined, own: prices, subscription });
    const [tasks = 0, requests = 0] = row;
    const used = usageIn(row, 'total');
    const amounts = noAmounts();
    amounts[indexOf.tasks] = tasks;
    amounts[indexOf.requests] = requests;
    amounts[indexOf.input] = used.input;
    amounts[indexOf.cacheRead] = used.cacheRead;
    amounts[indexOf.cacheWrite] = used.cacheWrite + used.cacheWrite1h;
    amounts[indexOf.cacheWrite1h] = used.cacheWrite1h;
    amounts[indexOf.output] = used.output;
    if (rates) {
      for (const account of accounts) {
        if (columnOf[account] >= row.length) break;
        amounts[indexOf[account]] = dollarsAt(rates, usageIn(row, account));
      }
      amounts[indexOf.modelOutput] = (used.output * rates.output) / 1e6;
      amounts[indexOf.subscription] = subscription ? dollarsAt(rates, used) : 0;
    } else {
      const own = usageIn(row, 'ownCalls');
      const ownTokens = promptTokens(own) + own.output;
      amounts[indexOf.unpricedOwnTokens] = ownTokens;
      amounts[indexOf.unpricedRequests] = requests;
      amounts[indexOf.unpricedTokens] = promptTokens(used) + used.output + ownTokens;
    }
    const day = at === null ? null : dayOf(at);
    lines.push({ repository, day, month: day?.slice(0, 7) ?? null, team, agent, model: model || null, amounts });
  }
  return lines;
}
