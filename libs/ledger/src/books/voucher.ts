import { dayMs } from '@economizer/contracts/day';
import { priceListOf } from '@economizer/pricing/list-prices';
import type { Request } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';
import { type Account, columnOf, type Payer, type Row, type RowKey, rowLength, type Rows } from './page';

/** Prices that depend on the time of day change on the half hour. */
const slotMs = 1_800_000;

/** One task's rows, or one call's, as they are being written. */
export class Voucher {
  private readonly byModel = new Map<string, { thresholds: number[]; rows: Map<number, Row> }>();

  constructor(
    readonly at: number | undefined,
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
    const column = columnOf[account];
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

  rows(sign: 1 | -1 = 1): Rows {
    const { team, agent, subscription } = this.payer;
    const rows: Rows = {};
    for (const [model, sizes] of this.byModel) {
      const step = priceListOf(model)?.byTimeOfDay ? slotMs : dayMs;
      const at = this.at === undefined ? null : this.at - (this.at % step);
      for (const [size, amounts] of sizes.rows) {
        const row = amounts.map((amount) => sign * Math.round(amount) || 0);
        row.length = row.findLastIndex((amount) => amount !== 0) + 1;
        rows[JSON.stringify([at, team, agent, subscription, model, size] satisfies RowKey)] = row;
      }
    }
    return rows;
  }

  private add(row: Row, column: number, amount: number): void {
    row[column] = (row[column] ?? 0) + amount;
  }

  private rowOf(model: string, promptSize: number): Row {
    let sizes = this.byModel.get(model);
    if (!sizes)
      this.byModel.set(model, (sizes = { thresholds: priceListOf(model)?.thresholds ?? [], rows: new Map() }));
    const size = (sizes.thresholds.find((above) => promptSize > above) ?? -1) + 1;
    let row = sizes.rows.get(size);
    if (!row) sizes.rows.set(size, (row = new Array<number>(rowLength).fill(0)));
    return row;
  }
}
