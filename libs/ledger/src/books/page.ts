import type { ModelAnswered } from '@economizer/contracts/models';
import type { Usage } from '@economizer/contracts/trace';
import { dayMs, priceListOf } from '../list-prices';
import type { Request } from '../prices';
import { promptSize, tokenClasses } from '../usage';

// The books hold tokens, never dollars. Reports price them, so a correction cancels exactly what was booked, and a price
// that becomes known later applies to the days it covers.

/** A row's signed amounts of tokens. `total` is what was used; the others are parts of it, or differences from it. */
export const accounts = [
  'total',
  'prefix',
  'reads',
  'toolOutput',
  'cacheMisses',
  'failedTasks',
  'ownCalls',
  'savedByTools',
  'savedByCache',
  'injected',
  'unusedTools',
  'otherLifetime',
  'failedTurns',
] as const;
export type Account = (typeof accounts)[number];

/** Who is charged. */
export interface Payer {
  team: string | null;
  agent: string | null;
  subscription: boolean;
}

/** `at` and `size` stand for all the times and prompt sizes of one day that have the same list price. */
export type RowKey = [at: number | null, team: string | null, agent: string | null, subscription: boolean, model: string, size: number];

/** Tasks, requests, then the token classes of each account. Zeros at the end are left off. */
export type Row = number[];

/** By the JSON of a `RowKey`. */
export type Rows = Record<string, Row>;

export type OwnCall = Pick<ModelAnswered, 'task' | 'purpose' | 'model' | 'usage'> & { at: number };

/** A page is a month's rows, or some of our own model calls; an entry is more of the same. */
export interface Page {
  rows?: Rows;
  calls?: OwnCall[];
}

export const undatedPage = 'undated';

export function monthPage(at: number | undefined): string {
  return at === undefined ? undatedPage : new Date(at).toISOString().slice(0, 7);
}

/** Spread over pages by task id, so that a task's calls are found without a search. */
export function callsPage(task: string): string {
  return `calls-${task.slice(0, 2)}`;
}

export function foldPage(page: Page = {}, entry: Page): Page {
  if (entry.calls) (page.calls ??= []).push(...entry.calls);
  for (const [key, addition] of Object.entries(entry.rows ?? {})) {
    const row = ((page.rows ??= {})[key] ??= []);
    addition.forEach((amount, index) => (row[index] = (row[index] ?? 0) + amount));
  }
  return page;
}

const columnOf = (account: Account): number => 2 + accounts.indexOf(account) * tokenClasses.length;

export function usageIn(row: Row, account: Account): Usage {
  const column = columnOf(account);
  return {
    input: row[column] ?? 0,
    cacheRead: row[column + 1] ?? 0,
    cacheWrite: row[column + 2] ?? 0,
    cacheWrite1h: row[column + 3] ?? 0,
    output: row[column + 4] ?? 0,
  };
}

/** Prices that depend on the time of day change on the half hour. */
const slotMs = 1_800_000;
const rowLength = 2 + accounts.length * tokenClasses.length;

/** One task's rows, or one call's, as they are being written. */
export class Voucher {
  private readonly byModel = new Map<string, { thresholds: number[]; rows: Map<number, Float64Array> }>();

  constructor(
    private readonly at: number | undefined,
    private readonly payer: Payer,
  ) {}

  /** A task counts under the model that it began with, so that tasks by model add up. */
  countTask(first: Request | undefined): void {
    this.add(this.rowOf(first?.model ?? '', first ? promptSize(first) : 0), 0, 1);
  }

  countRequest(request: Request): void {
    this.add(this.rowOf(request.model, promptSize(request)), 1, request.requests ?? 1);
    this.book(request, 'total');
  }

  /** Books usage at the prices of `request`. */
  book(request: Request, account: Account, usage = request.usage, sign = 1): void {
    const row = this.rowOf(request.model, promptSize(request));
    const column = columnOf(account);
    this.add(row, column, sign * usage.input);
    this.add(row, column + 1, sign * usage.cacheRead);
    this.add(row, column + 2, sign * usage.cacheWrite);
    this.add(row, column + 3, sign * usage.cacheWrite1h);
    this.add(row, column + 4, sign * usage.output);
  }

  /** Books what `dearer` cost beyond `cheaper`. Each is priced by its own size, since a lever may cross a tier. */
  bookDifference(account: Account, dearer: readonly Request[], cheaper: readonly Request[]): void {
    if (dearer === cheaper) return;
    for (const request of dearer) this.book(request, account);
    for (const request of cheaper) this.book(request, account, request.usage, -1);
  }

  entry(sign: 1 | -1): Page {
    const { team, agent, subscription } = this.payer;
    const rows: Rows = {};
    for (const [model, sizes] of this.byModel) {
      const step = priceListOf(model)?.byTimeOfDay ? slotMs : dayMs;
      const at = this.at === undefined ? null : this.at - (this.at % step);
      for (const [size, amounts] of sizes.rows) {
        const row = Array.from(amounts, (amount) => sign * Math.round(amount) || 0);
        row.length = row.findLastIndex((amount) => amount !== 0) + 1;
        rows[JSON.stringify([at, team, agent, subscription, model, size] satisfies RowKey)] = row;
      }
    }
    return { rows };
  }

  private add(row: Float64Array, column: number, amount: number): void {
    row[column] = (row[column] ?? 0) + amount;
  }

  private rowOf(model: string, promptSize: number): Float64Array {
    let sizes = this.byModel.get(model);
    if (!sizes) this.byModel.set(model, (sizes = { thresholds: priceListOf(model)?.thresholds ?? [], rows: new Map() }));
    const size = (sizes.thresholds.find((above) => promptSize > above) ?? -1) + 1;
    let row = sizes.rows.get(size);
    if (!row) sizes.rows.set(size, (row = new Float64Array(rowLength)));
    return row;
  }
}
