import type { ThresholdAlert } from '@economizer/contracts/budgets';
import { hasReached, type Spend } from './spend';

const thresholds = [50, 80, 100];

export const thresholdsReached = (spend: Spend): number[] => thresholds.filter((percent) => hasReached(spend, percent));

/**
 * The thresholds that call for an alert, given the account's `earlier` alerts of this month. A changed amount has new
 * thresholds, but one that lies within the spend already reported is no news. That a cap now refuses runs always is.
 */
export function dueThresholds(spend: Spend, earlier: readonly ThresholdAlert[]): number[] {
  const { monthlyUsd, cap } = spend;
  const underOtherAmounts = earlier.filter((alert) => alert.monthlyUsd !== monthlyUsd);
  const reportedUsd = Math.max(0, ...underOtherAmounts.map(({ spentUsd }) => spentUsd));
  return thresholdsReached(spend).filter((percent) => {
    const alike = earlier.filter((alert) => alert.percent === percent && (percent < 100 || alert.cap || !cap));
    if (alike.some((alert) => alert.monthlyUsd === monthlyUsd)) return false;
    return alike.length === 0 || !hasReached({ monthlyUsd, spentUsd: reportedUsd }, percent);
  });
}
