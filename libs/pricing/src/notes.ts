import { dollars } from '@economizer/format/money';
import type { CacheClass, Rates, Unpriced } from '@economizer/contracts/prices';
import { modelName } from './names';
import type { Pricing, Request } from './prices';
import { dollarsAt, lackingRate, ratesAt, ratesCosting } from './rates';
import { isPlaceholder, promptSize, promptTokens } from './usage';

/** What a report must say of how some requests were priced. */
export type PriceCheck = { model: string } & (
  | { kind: 'unpriced'; tokens: number; variant?: string; lacks?: CacheClass[] }
  // Priced by the agent's own account.
  | { kind: 'reported'; usd: number }
  // Both the list and the agent give a cost.
  | { kind: 'compared'; usd: number; reportedUsd: number }
);

/** Prices the summed usage of like requests, whose prompts have this size. */
export function priceUsage(billed: Request, size: number, pricing: Pricing): { rates?: Rates; check?: PriceCheck } {
  if (isPlaceholder(billed) && !billed.model) return {};
  const { usage, reportedUsd } = billed;
  const model = modelName(billed.model);
  const price = pricing.priceOf(billed);
  const rates = ratesAt(price, billed, size, pricing);
  if (rates && !lackingRate(rates, usage)) {
    // An agent knows nothing of the organisation's own prices.
    const listed = reportedUsd && ratesAt({ ...price, own: [] }, billed, size, pricing);
    return listed
      ? { rates, check: { model, kind: 'compared', usd: dollarsAt(listed, usage), reportedUsd } }
      : { rates };
  }
  if (isPlaceholder(billed)) return {};
  if (!rates && reportedUsd)
    return { rates: ratesCosting(reportedUsd, usage), check: { model, kind: 'reported', usd: reportedUsd } };
  const lacks = rates?.lacks?.filter((name) => usage[name] !== 0);
  const variant = !rates && ratesAt(price, {}, size, pricing) ? (billed.speed ?? billed.tier) : undefined;
  return { check: { model, kind: 'unpriced', tokens: promptTokens(usage) + usage.output, variant, lacks } };
}

/** For one request of the task that `pricing` is for. */
export function checkOf(request: Request, pricing: Pricing): PriceCheck | undefined {
  const isReported = request.reportedUsd === undefined || pricing.reported?.(request);
  return priceUsage(isReported ? request : { ...request, reportedUsd: undefined }, promptSize(request), pricing).check;
}

/** Agents round their figures, and count a few small requests that no transcript shows. */
const tolerance = { share: 0.02, usd: 0.01 };

/** Adds up checks by model. */
export class PriceChecks {
  private readonly unpricedBy = new Map<string, Unpriced>();
  private readonly reported = new Map<string, number>();
  private readonly compared = new Map<string, { usd: number; reportedUsd: number }>();

  add(check: PriceCheck | undefined): void {
    if (check?.kind === 'reported') this.reported.set(check.model, (this.reported.get(check.model) ?? 0) + check.usd);
    if (check?.kind === 'compared') {
      const { usd = 0, reportedUsd = 0 } = this.compared.get(check.model) ?? {};
      this.compared.set(check.model, { usd: usd + check.usd, reportedUsd: reportedUsd + check.reportedUsd });
    }
    if (check?.kind === 'unpriced') {
      const { model, variant, tokens, lacks } = check;
      const key = JSON.stringify([model, variant]);
      const sum = this.unpricedBy.get(key) ?? { model, tokens: 0, ...(variant !== undefined && { variant }) };
      sum.tokens += tokens;
      if (lacks) sum.lacks = [...new Set([...(sum.lacks ?? []), ...lacks])].sort();
      this.unpricedBy.set(key, sum);
    }
  }

  /** Adds a task's requests. */
  addAll(requests: readonly Request[], pricing: Pricing): this {
    for (const request of requests) this.add(checkOf(request, pricing));
    return this;
  }

  /** What was priced by the agent's own account. */
  get reportedUsd(): number {
    return [...this.reported.values()].reduce((sum, usd) => sum + usd, 0);
  }

  /** The most used first. */
  unpriced(): Unpriced[] {
    return [...this.unpricedBy.values()].sort((a, b) => b.tokens - a.tokens);
  }

  /** The sentences that stand beside a total. */
  notes(): string[] {
    const reported = Array.from(
      this.reported,
      ([model, usd]) =>
        `${model} has no known price, so its ${dollars(usd)} is what the agent reported, which may be the agent's own guess.`,
    );
    const differing = [...this.compared]
      .filter(
        ([, { usd, reportedUsd }]) => Math.abs(usd - reportedUsd) > Math.max(tolerance.usd, tolerance.share * usd),
      )
      .map(
        ([model, { usd, reportedUsd }]) =>
          `The agent reported ${dollars(reportedUsd)} for requests to ${model} that cost ${dollars(usd)} at list price. Check that price against your bill.`,
      );
    return [...reported, ...differing];
  }
}
