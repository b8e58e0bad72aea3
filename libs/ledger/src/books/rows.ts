import { dayMs } from '@economizer/contracts/day';
import type { Usage } from '@economizer/contracts/trace';
import { priceListOf } from '@economizer/pricing/list-prices';
import type { Request } from '@economizer/pricing/prices';
import { addUsage, noUsage, promptSize } from '@economizer/pricing/usage';
import { type Account, addRow, emptyRow, type Payer, type Row, type RowKey, type Rows } from './page';

/** Prices that depend on the time of day change on the half hour. */
const slotMs = 1_800_000;

/** Collects the rows of one task, or of one of our own model calls. */
export class RowBuilder {
  private readonly byModel = new Map<string, { thresholds: number[]; bySize: Map<number, Row> }>();

  constructor(
    readonly at: number | undefined,
    private readonly payer: Payer,
  ) {}

  /** A task counts under the model that it began with, so that tasks by model add up. */
  countTask(first: Request | undefined): void {
    this.rowOf(first ?? { model: '', usage: noUsage() }).tasks += 1;
  }

  countRequest(request: Request): void {
    this.rowOf(request).requests += request.requests ?? 1;
    this.book(request, 'total');
  }

  /** Books usage at the prices of `request`. */
  book(request: Request, account: Account, usage = request.usage, sign = 1): void {
    addUsage((this.rowOf(request).accounts[account] ??= noUsage()) as Usage, usage, sign);
  }

  /** Books what `dearer` cost beyond `cheaper`. Each is priced by its own size, since a lever may cross a tier. */
  bookDifference(account: Account, dearer: readonly Request[], cheaper: readonly Request[]): void {
    if (dearer === cheaper) return;
    for (const request of dearer) this.book(request, account);
    for (const request of cheaper) this.book(request, account, request.usage, -1);
  }

  build(sign: 1 | -1): Rows {
    const rows: Rows = {};
    for (const [model, { bySize }] of this.byModel) {
      const step = priceListOf(model)?.byTimeOfDay ? slotMs : dayMs;
      const at = this.at === undefined ? null : this.at - (this.at % step);
      for (const [size, row] of bySize)
        rows[JSON.stringify({ at, ...this.payer, model, size } satisfies RowKey)] = addRow(emptyRow(), row, sign);
    }
    return rows;
  }

  private rowOf(request: Request): Row {
    const { model } = request;
    let rows = this.byModel.get(model);
    if (!rows)
      this.byModel.set(model, (rows = { thresholds: priceListOf(model)?.thresholds ?? [], bySize: new Map() }));
    const size = (rows.thresholds.find((above) => promptSize(request) > above) ?? -1) + 1;
    let row = rows.bySize.get(size);
    if (!row) rows.bySize.set(size, (row = emptyRow()));
    return row;
  }
}
