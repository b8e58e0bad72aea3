import type { Estimated } from '@economizer/contracts/api/savings';
import { dollars } from '@economizer/format/money';
import { titleOf } from '@economizer/levers/catalog';
import { leverNamed } from '@economizer/levers/registry';

export const estimateNote =
  'An estimate simulates the recorded requests, with assumptions about what the agent does next. Task success is not in it.';

export const isEstimated = (lever: string): boolean => leverNamed(lever)?.isEstimated ?? false;

/** The part of a sum of levers that rests on assumptions. */
export function estimatedPart(byLever: Record<string, number>, pessimistic: Record<string, number>): Estimated {
  const part: Estimated = { usd: 0, pessimisticUsd: 0, pessimisticByLever: {} };
  for (const [lever, usd] of Object.entries(byLever)) {
    if (!isEstimated(lever)) continue;
    // Dearer compactions also make the agent's own dearer, which must not pass for a greater saving.
    const atWorst = Math.min(usd, pessimistic[lever] ?? 0);
    part.usd += usd;
    part.pessimisticUsd += atWorst;
    part.pessimisticByLever[lever] = atWorst;
  }
  return part;
}

/** Stands beside a sum. Empty where no part of it is estimated. */
export function describeEstimated({ usd, pessimisticUsd }: Pick<Estimated, 'usd' | 'pessimisticUsd'>): string {
  return usd === 0 ? '' : `${dollars(usd)} of it estimated (pessimistic ${dollars(pessimisticUsd)})`;
}

/** A lever's title, marked if its figure is estimated. */
export function markedTitle(lever: string, { pessimisticByLever }: Estimated): string {
  const atWorst = pessimisticByLever[lever];
  return titleOf(lever) + (atWorst === undefined ? '' : `, estimated (pessimistic ${dollars(atWorst)})`);
}

export const basisOf = ({ usd }: Pick<Estimated, 'usd'>): 'computed' | 'estimated' =>
  usd === 0 ? 'computed' : 'estimated';
