import type { ReactNode } from 'react';
import type { Evidence, Interval } from '@economizer/contracts/ledger';
import { plural } from '@economizer/format/plural';
import { Stat } from '../parts/card';
import { count, percent, points, range } from '@economizer/format/figures';

export const isInconclusive = ({ low, high }: Interval): boolean => low <= 0 && high >= 0;

/** An interval against zero. It is coloured only where it excludes zero. */
function IntervalBar({ of: { estimate, low, high } }: { of: Interval }): ReactNode {
  const [least, most] = [Math.min(0, low), Math.max(0, high)];
  const at = (value: number): string => `${4 + (92 * (value - least)) / (most - least || 1)}%`;
  const tone = low > 0 ? 'good' : high < 0 ? 'bad' : 'plain';
  return (
    <svg className={`interval ${tone}`} aria-hidden>
      <line className="track" x1="0" x2="100%" y1="7" y2="7" />
      <line className="zero" x1={at(0)} x2={at(0)} y1="1" y2="13" />
      <line className="span" x1={at(low)} x2={at(high)} y1="7" y2="7" />
      <circle cx={at(estimate)} cy="7" r="4" />
    </svg>
  );
}

interface MeasuredProps {
  label: string;
  interval: Interval | null;
  format: (share: number) => string;
  unit?: string;
  children?: ReactNode;
}

export function MeasuredStat({ label, interval, format, unit = '', children }: MeasuredProps): ReactNode {
  const tentative = interval !== null && isInconclusive(interval);
  return (
    <Stat
      label={label}
      basis="measured"
      value={interval && format(interval.estimate) + unit}
      absent="Not yet known"
      tentative={tentative}
    >
      {interval && (
        <>
          <IntervalBar of={interval} />
          <p>
            {range(interval, format)}
            {tentative && ', inconclusive'}
          </p>
        </>
      )}
      {children}
    </Stat>
  );
}

interface Props {
  evidence: Evidence;
  /** What the arm without the policy or the lever is called. */
  other: string;
}

export function SavingStat({
  evidence: { saving, conversations },
  other,
  children,
}: Props & { children?: ReactNode }): ReactNode {
  return (
    <MeasuredStat label="Saving" interval={saving} format={percent}>
      {saving ? children : `${plural(conversations.treated, 'conversation')}, ${count(conversations.control)} ${other}`}
    </MeasuredStat>
  );
}

export function SuccessStat({ evidence: { successChange, successRate, withOutcome }, other }: Props): ReactNode {
  return (
    <MeasuredStat label="Task success" interval={successChange} format={points} unit=" points">
      {successChange
        ? `${percent(successRate.treated)} against ${percent(successRate.control)} ${other}`
        : `${plural(withOutcome.treated, 'outcome')}, ${count(withOutcome.control)} ${other}`}
    </MeasuredStat>
  );
}
