import { numberFormat } from './figures';

const usd = { style: 'currency', currency: 'USD' } as const;
const wholeDollars = numberFormat({ ...usd, maximumFractionDigits: 0 });
const belowCents = numberFormat({ ...usd, maximumSignificantDigits: 2 });

export const dollars = numberFormat(usd);
export const axisDollars = numberFormat({ ...usd, notation: 'compact', maximumSignificantDigits: 3 });
/** For the cost of one request. */
export const fineDollars = numberFormat({ ...usd, minimumFractionDigits: 4 });

/** Drops the cents of a large amount, and never rounds a small one to zero. */
export function shortDollars(value: number | null | undefined): string {
  const size = Math.abs(value ?? 0);
  return (size >= 1_000 ? wholeDollars : size > 0 && size < 0.01 ? belowCents : dollars)(value);
}

interface Spend {
  costUsd: number | null;
  unpricedRequests: number;
  reportedUsd: number;
}

/** A row's cost, marked where some of its requests have no price, or only the agent's own. */
export function markedCost({ costUsd, unpricedRequests, reportedUsd }: Spend, format = dollars): string {
  const marks = [unpricedRequests > 0 && 'partly priced', reportedUsd > 0 && 'agent-reported'].filter(Boolean);
  return format(costUsd) + (costUsd !== null && marks.length > 0 ? ` (${marks.join(', ')})` : '');
}
