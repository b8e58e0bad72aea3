import { countGaps, type Gap, type GapCounts } from '@economizer/contracts/gaps';
import type { MissCause } from '@economizer/contracts/api/savings';
import type { ModelAnswered } from '@economizer/contracts/models';
import type { CacheClass, ModelId } from '@economizer/contracts/prices';
import type { Assignment, Usage } from '@economizer/contracts/trace';
import type { Service } from '@economizer/pricing/rates';
import { tokenClasses } from '@economizer/pricing/usage';
import type { Part } from './breakdown';
import type { DearTier } from './tiers';

// The books hold tokens, never our dollars. Reports price them, so a correction cancels exactly what was booked, and a price
// that becomes known later applies to the days it covers.

export type Account =
  | 'total'
  // Parts of the total.
  | Part
  | 'failedTurns'
  | 'failedTasks'
  | `spent:${Assignment['arm']}`
  | `miss:${MissCause}:${Assignment['arm'] | 'none'}`
  // What a tier cost beyond the standard one.
  | `tier:${DearTier}`
  // What a lever saved; `saved:skills` is what our added text cost.
  | `saved:${string}`
  | `pessimisticSaved:${string}`
  // What a lever would have saved on top, under the preset `lean`: as expected, and in the pessimistic case.
  | `potential:${string}`
  | `pessimistic:${string}`
  // How much of those the agent's present default would have saved by itself.
  | `defaults:${string}`
  | `pessimisticDefaults:${string}`
  // What the user would have saved by following the advice that the account's name quotes.
  | `advice:${string}`
  | 'unusedTools'
  | 'ownCalls';

/** Who is charged. */
export interface Payer {
  team: string | null;
  actor: string | null;
  workload?: string;
  agent: string | null;
  subscription: boolean;
}

/** A merged pull request. */
export interface Merge {
  /** What follows the repository in its name: `#` and its number, or else `@` and its first commit. */
  name: string;
  at: number;
}

/** `at` and `size` stand for all the times and prompt sizes of one day that have the same list price. */
export interface RowKey extends Payer, ModelId, Service {
  at: number | null;
  size: number;
  /** Keeps the requests that need a rate which the price lacks apart from those that can be priced. */
  lacks?: CacheClass;
  /** The agent gave the cost of each of these requests. */
  reported?: true;
  /** The row repeats spend that is booked on its own day too. */
  merge?: Merge;
}

export interface Row {
  tasks: number;
  requests: number;
  gaps?: GapCounts;
  /** The cost by the agent's own account, in whole billionths of a dollar so that a correction cancels it exactly. */
  reportedNanoUsd?: number;
  /** Signed. Most accounts and token classes are empty, and are left out. */
  accounts: Partial<Record<Account, Partial<Usage>>>;
}

/** By the JSON of a `RowKey`. */
export type Rows = Record<string, Row>;

export type OwnCall = Pick<ModelAnswered, 'purpose' | 'model' | 'usage'> & { at: number };

/** A page is a day's rows, or our own model calls for one task; an entry is more of the same. */
export interface Page {
  rows?: Rows;
  /** See stamps.ts. */
  stamp?: number;
  calls?: OwnCall[];
}

export function callsPage(task: string): string {
  return `calls-${task}`;
}

export function emptyRow(): Row {
  return { tasks: 0, requests: 0, accounts: {} };
}

export function accountsOf({ accounts }: Row): [Account, Partial<Usage>][] {
  return Object.entries(accounts) as [Account, Partial<Usage>][];
}

function addGaps(total: GapCounts, counts: GapCounts = {}, sign = 1): void {
  for (const [gap, tasks] of Object.entries(counts)) countGaps(total, [gap as Gap], sign * tasks);
}

/** Adds to `row` in place, rounded to whole tokens. */
export function addRow(row: Row, addition: Row, sign = 1): Row {
  row.tasks += sign * addition.tasks;
  row.requests += sign * addition.requests;
  if (addition.reportedNanoUsd)
    row.reportedNanoUsd = (row.reportedNanoUsd ?? 0) + sign * Math.round(addition.reportedNanoUsd);
  if (addition.gaps) addGaps((row.gaps ??= {}), addition.gaps, sign);
  for (const [account, usage] of accountsOf(addition)) {
    for (const tokenClass of tokenClasses) {
      const tokens = sign * Math.round(usage[tokenClass] ?? 0);
      if (tokens !== 0) (row.accounts[account] ??= {})[tokenClass] = (row.accounts[account][tokenClass] ?? 0) + tokens;
    }
  }
  return row;
}

export function addRows(rows: Rows, additions: Rows): Rows {
  for (const [key, addition] of Object.entries(additions)) addRow((rows[key] ??= emptyRow()), addition);
  return rows;
}

export function foldPage(page: Page = {}, entry: Page): Page {
  if (entry.calls) (page.calls ??= []).push(...entry.calls);
  if (entry.stamp) page.stamp = (page.stamp ?? 0) + entry.stamp;
  if (entry.rows) addRows((page.rows ??= {}), entry.rows);
  return page;
}
