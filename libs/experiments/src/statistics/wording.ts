import type { Evidence, Interval } from '@economizer/contracts/ledger';
import { percent } from '@economizer/format/figures';
import { dollars } from '@economizer/format/money';
import { plural } from '@economizer/format/plural';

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

/** What the weight limit has left out of a comparison, if anything. */
export function describeExcess({ excess }: Evidence): string | undefined {
  if (!excess) return undefined;
  const { conversations, usd, saving } = excess;
  const which = plural(conversations.treated + conversations.control, 'very costly conversation');
  const whole = saving === null ? '' : ` Counted in full, the saving would be ${percent(saving)}.`;
  return `Beyond the weight limit, in ${which}: ${dollars(usd.treated)} with it and ${dollars(usd.control)} without.${whole}`;
}

export function describeInterruptions({ interrupted }: Evidence): string | undefined {
  if (!interrupted?.treated && !interrupted?.control) return undefined;
  return `People interrupted ${percent(interrupted.treated)} of tasks with it, and ${percent(interrupted.control)} without.`;
}
