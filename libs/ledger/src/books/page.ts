import { dayOf } from '@economizer/contracts/day';
import type { ModelAnswered } from '@economizer/contracts/models';
import type { Usage } from '@economizer/contracts/trace';
import { tokenClasses } from '@economizer/pricing/usage';

// The books hold tokens, never dollars. Reports price them, so a correction cancels exactly what was booked, and a price
// that becomes known later applies to the days it covers.

/** A row's signed amounts of tokens. The accounts that are most often empty come last, where zeros are left off. */
export const accounts = [
  'total',
  // Parts of the total.
  'prefix',
  'reads',
  'toolOutput',
  'cacheMisses',
  'failedTurns',
  'failedTasks',
  // What a lever could have saved.
  'unusedTools',
  'otherLifetime',
  // What the levers did, and what they cost.
  'savedByTools',
  'savedByCache',
  'injected',
  'ownCalls',
] as const;
export type Account = (typeof accounts)[number];

/** Who is charged. */
export interface Payer {
  team: string | null;
  agent: string | null;
  subscription: boolean;
}

/** `at` and `size` stand for all the times and prompt sizes of one day that have the same list price. */
export type RowKey = [
  at: number | null,
  team: string | null,
  agent: string | null,
  subscription: boolean,
  model: string,
  size: number,
];

/** Tasks, requests, then the token classes of each account. Zeros at the end are left off. */
export type Row = number[];

/** By the JSON of a `RowKey`. */
export type Rows = Record<string, Row>;

export type OwnCall = Pick<ModelAnswered, 'purpose' | 'model' | 'usage'> & { at: number };

/** A page is a month's rows, or our own model calls for one task; an entry is more of the same. */
export interface Page {
  rows?: Rows;
  /** The sum of the numbers of the events booked. The section has it too, so a reader knows when its copy is old. */
  stamp?: number;
  calls?: OwnCall[];
}

export const monthPrefix = 'month-';

export function monthPage(at: number | undefined): string {
  return monthPrefix + (at === undefined ? 'unknown' : dayOf(at).slice(0, 7));
}

export function callsPage(task: string): string {
  return `calls-${task}`;
}

export function foldPage(page: Page = {}, entry: Page): Page {
  if (entry.calls) (page.calls ??= []).push(...entry.calls);
  if (entry.stamp) page.stamp = (page.stamp ?? 0) + entry.stamp;
  for (const [key, addition] of Object.entries(entry.rows ?? {})) {
    const row = ((page.rows ??= {})[key] ??= []);
    addition.forEach((amount, index) => (row[index] = (row[index] ?? 0) + amount));
  }
  return page;
}

const columns = Object.fromEntries(accounts.map((account, index) => [account, 2 + index * tokenClasses.length]));
export const columnOf = columns as Record<Account, number>;
export const rowLength = 2 + accounts.length * tokenClasses.length;

export function usageIn(row: Row, account: Account): Usage {
  const column = columnOf[account];
  return {
    input: row[column] ?? 0,
    cacheRead: row[column + 1] ?? 0,
    cacheWrite: row[column + 2] ?? 0,
    cacheWrite1h: row[column + 3] ?? 0,
    output: row[column + 4] ?? 0,
  };
}
