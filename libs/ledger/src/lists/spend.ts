import type { Listed } from '@economizer/contracts/api/conversations';
import type { Turn } from '@economizer/contracts/digest';
import { PriceChecks } from '@economizer/pricing/notes';
import { billOf, type Pricing } from '@economizer/pricing/prices';

export interface Spend {
  /** In whole billionths of a dollar, so that sums are the same in any order. */
  nanoUsd: number;
  /** Requests. */
  unpriced?: number;
  reportedUsd?: number;
}

export function spendOf(turns: readonly Turn[], pricing: Pricing): Spend {
  const { usd, unpriced } = billOf(turns, pricing);
  const reportedUsd = pricing.reported && new PriceChecks().addAll(turns, pricing).reportedUsd;
  return { nanoUsd: Math.round(usd * 1e9), ...(unpriced && { unpriced }), ...(reportedUsd && { reportedUsd }) };
}

export function totalOf(parts: readonly Spend[]): Pick<Listed, 'costUsd' | 'unpricedRequests' | 'reportedUsd'> {
  const sum = (key: keyof Spend): number => parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  const [nanoUsd, unpricedRequests] = [sum('nanoUsd'), sum('unpriced')];
  const costUsd = nanoUsd === 0 && unpricedRequests > 0 ? null : nanoUsd / 1e9;
  return { costUsd, unpricedRequests, reportedUsd: sum('reportedUsd') };
}
