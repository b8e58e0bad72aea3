export function dollars(value: number | null): string {
  return value === null ? 'unknown' : value.toLocaleString('en', { style: 'currency', currency: 'USD' });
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
