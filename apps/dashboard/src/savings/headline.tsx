import type { ReactNode } from 'react';
import type { Answer } from '@economizer/contracts/api/route';
import type { Figures, getSavings } from '@economizer/contracts/api/savings';
import { plural } from '@economizer/format/plural';
import { compact, count, range, wholePercent } from '@economizer/format/figures';
import { shortDollars } from '@economizer/format/money';
import { basisOf, describeEstimated } from '@economizer/ledger/reports/estimated';
import { netUsdOf } from '@economizer/ledger/reports/known';
import { describeUnpriced, rateOptions } from '@economizer/ledger/reports/unpriced';
import { Banner, Stat } from '../parts/card';
import { SavingStat, SuccessStat } from './evidence';

export type Summary = Answer<typeof getSavings>;

/** A figure in dollars is unknown where nothing has a price. */
export const ifPriced = ({ costUsd }: Figures, usd: number): number | null => (costUsd === null ? null : usd);

const known = (figures: Figures, usd: number | null): string | null =>
  figures.costUsd === null || usd === null ? null : shortDollars(usd);

export function SpendStat({ figures }: { figures: Figures }): ReactNode {
  const { tasks, tokens, costUsd, unpricedRequests, subscriptionUsd } = figures;
  return (
    <Stat label="Spend" value={known(figures, costUsd)}>
      {plural(tasks, 'task')}, {compact(Object.values(tokens).reduce((sum, each) => sum + each))} tokens
      {costUsd !== null && unpricedRequests > 0 && <p>Partly priced</p>}
      {subscriptionUsd > 0 && <p>{shortDollars(subscriptionUsd)} of it on subscriptions, at list price</p>}
    </Stat>
  );
}

export function NetSavingStat({ figures }: { figures: Figures }): ReactNode {
  const { computed } = figures;
  return (
    <Stat label="Net saving" basis={basisOf(computed.estimated)} value={known(figures, netUsdOf(figures))}>
      {[...Object.values(computed.byLever), computed.injectedUsd, computed.ownCallsUsd].some(Boolean)
        ? 'From the levers applied, less our own text and model calls'
        : 'No lever has been applied to a priced task yet'}
      <p>{describeEstimated(computed.estimated)}</p>
    </Stat>
  );
}

export function Headline({ summary }: { summary: Summary }): ReactNode {
  const { measured, potential, unpricedRequests, unpriced } = summary;
  return (
    <>
      <div className="stats">
        <SpendStat figures={summary} />
        <SavingStat evidence={measured} other="in control">
          {measured.savedUsd && <p>{range(measured.savedUsd, shortDollars)}</p>}
        </SavingStat>
        <SuccessStat evidence={measured} other="in control" />
        <NetSavingStat figures={summary} />
        <Stat label="Still to save" basis="upper bound" value={known(summary, potential.totalUsd)}>
          Unused tools, better values and failed turns
          <p>{describeEstimated(potential.estimated)}</p>
        </Stat>
      </div>
      <p className="quiet footnote">
        {measured.summary} Measured figures cover all time and all tasks of the repositories
        {measured.saving &&
          `: ${count(measured.conversations.treated)} conversations against ${count(measured.conversations.control)}, at ${wholePercent(measured.confidence)} confidence`}
        .
      </p>
      {unpriced.length > 0 && (
        <Banner tone="warn">
          No dollar figure includes {unpricedRequests > 0 ? plural(unpricedRequests, 'request') : 'our own calls'} with
          no known price: {unpriced.map(describeUnpriced).join('; ')}. Add one with{' '}
          <code>
            economizer price MODEL {unpriced.some(({ variant }) => variant) && '[--variant NAME] '}
            {rateOptions}
          </code>
          .
        </Banner>
      )}
      {summary.notes.length > 0 && <Banner tone="warn">{summary.notes.join(' ')}</Banner>}
    </>
  );
}
