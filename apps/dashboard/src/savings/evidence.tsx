import type { ReactNode } from 'react';
import type { Evidence, Interval } from '@economizer/contracts/ledger';
import { Stat } from '../parts/card';
import { count, percent, points, range } from '../parts/format';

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

interface Props {
  evidence: Evidence;
  /** What the arm without the policy or the lever is called. */
  other: string;
}

export function SavingStat({ evidence: { saving, conversations }, other, children }: Props & { children?: ReactNode }): ReactNode {
  return (
    <Stat label="Saving" basis="measured" value={saving && percent(saving.estimate)} absent="Not yet known">
      {saving && <IntervalBar of={saving} />}
      {saving ? range(saving, percent) : `${count(conversations.treated)} conversations, ${count(conversations.control)} ${other}`}
      {children}
    </Stat>
  );
}

export function SuccessStat({ evidence: { successChange, successRate, withOutcome }, other }: Props): ReactNode {
  const value = successChange && `${points(successChange.estimate)} points`;
  return (
    <Stat label="Task success" basis="measured" value={value} absent="Not yet known">
      {successChange ? (
        <>
          <IntervalBar of={successChange} />
          {range(successChange, points)} points
          <br />
          {percent(successRate.treated)} against {percent(successRate.control)} {other}
        </>
      ) : (
        `${count(withOutcome.treated)} reported outcomes, ${count(withOutcome.control)} ${other}`
      )}
    </Stat>
  );
}
