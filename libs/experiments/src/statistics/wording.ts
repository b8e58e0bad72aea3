import type { Interval } from '@economizer/contracts/ledger';

/** `12.0% (3.1% to 20.4%)`, or the same in points. */
export function describeInterval({ estimate, low, high }: Interval, unit: '%' | ' points'): string {
  const figure = (share: number): string => (share * 100).toFixed(1);
  const bound = (share: number): string => `${figure(share)}${unit === '%' ? unit : ''}`;
  return `${figure(estimate)}${unit} (${bound(low)} to ${bound(high)})`;
}

/** A saving as an added cost, or a gain as a loss. */
export function negated({ estimate, low, high }: Interval): Interval {
  return { estimate: -estimate, low: -high, high: -low };
}
