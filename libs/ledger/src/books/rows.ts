import { dayMs } from '@economizer/format/day';
import { countGaps, type Gap } from '@economizer/contracts/gaps';
import type { ModelPrice } from '@economizer/contracts/prices';
import type { Usage } from '@economizer/contracts/trace';
import { billOf, type Pricing, type Request } from '@economizer/pricing/prices';
import { lackingRate, ratesAt } from '@economizer/pricing/rates';
import { addUsage, noUsage, promptSize } from '@economizer/pricing/usage';
import { type Account, addRow, emptyRow, type Payer, type Row, type RowKey, type Rows } from './page';

/** Prices that depend on the time of day change on the half hour. */
const slotMs = 1_800_000;

/** Collects the rows of one task, or of one of our own model calls. */
export class RowBuilder {
  /** A task has few. */
  private readonly rows: { key: RowKey; row: Row }[] = [];

  constructor(
    readonly pricing: Pricing,
    private readonly payer: Payer,
  ) {}

  /** A task counts under the model that it began with, so that tasks by model add up. */
  countTask(first: Request | undefined, gaps: readonly Gap[] | undefined): void {
    const row = first ? this.rowOf(first) : this.open({ at: this.slot(), ...this.payer, model: '', size: 0 });
    row.tasks += 1;
    if (gaps) countGaps((row.gaps ??= {}), gaps);
  }

  countRequest(request: Request): void {
    const row = this.rowOf(request);
    row.requests += request.requests ?? 1;
    if (this.pricing.reported?.(request))
      row.reportedNanoUsd = (row.reportedNanoUsd ?? 0) + (request.reportedUsd ?? 0) * 1e9;
    this.book(request, 'total');
  }

  /** Books usage at the prices of `request`. */
  book(request: Request, account: Account, usage = request.usage, sign = 1): void {
    addUsage((this.rowOf(request).accounts[account] ??= noUsage()) as Usage, usage, sign);
  }

  /**
   * Books what `dearer` cost beyond `cheaper`. Each is priced by its own size, since a lever may cross a tier. As in
   * `savedUsd`, a change that loses or gains a price counts for nothing.
   */
  bookDifference(account: Account, dearer: readonly Request[], cheaper: readonly Request[]): void {
    if (dearer === cheaper || billOf(dearer, this.pricing).unpriced !== billOf(cheaper, this.pricing).unpriced) return;
    for (const request of dearer) this.book(request, account);
    for (const request of cheaper) this.book(request, account, request.usage, -1);
  }

  build(sign: 1 | -1): Rows {
    return Object.fromEntries(this.rows.map(({ key, row }) => [JSON.stringify(key), addRow(emptyRow(), row, sign)]));
  }

  private rowOf(request: Request): Row {
    const { pricing } = this;
    const { model, provider, tier, speed, region } = request;
    const price = pricing.priceOf(request);
    const size = sizeClass(price, promptSize(request));
    const rates = ratesAt(price, request, size, pricing);
    const lacks = (rates && lackingRate(rates, request.usage)) ?? undefined;
    for (const { key, row } of this.rows) {
      const isServedAlike =
        key.provider === provider && key.tier === tier && key.speed === speed && key.region === region;
      if (key.model === model && key.size === size && key.lacks === lacks && isServedAlike) return row;
    }
    const reported = pricing.reported?.(request) && true;
    return this.open({
      at: this.slot(price),
      ...this.payer,
      model,
      provider,
      tier,
      speed,
      region,
      size,
      lacks,
      reported,
    });
  }

  private open(key: RowKey): Row {
    const row = emptyRow();
    this.rows.push({ key, row });
    return row;
  }

  private slot(price?: ModelPrice): number | null {
    const { at } = this.pricing;
    return at === undefined ? null : at - (at % (price?.periods.some(({ daily }) => daily) ? slotMs : dayMs));
  }
}

/** The smallest prompt that has the same list price as one of this size, in every period. */
function sizeClass({ periods }: ModelPrice, size: number): number {
  let smallest = 0;
  for (const { bySize } of periods)
    for (const { above } of bySize) if (size > above) smallest = Math.max(smallest, above + 1);
  return smallest;
}
