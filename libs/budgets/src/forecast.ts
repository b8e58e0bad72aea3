import type { Forecast } from '@economizer/contracts/budgets';
import { dayMs, dayOf } from '@economizer/format/day';
import { accountOf, type Budgets } from './accounts';
import { monthEnd } from './month';
import { isUnknown, meteredUsd, type Spend, type SpendLine } from './spend';

/** A whole week, so that a weekend weighs as much as it will in the rest of the month. */
export const forecastDays = 7;

/**
 * Gives a function that estimates a budget's total at the end of the month. `lines` are by day, of today and the
 * `forecastDays` before it. The days before `firstDay`, when the organisation's history begins, are not taken as idle.
 */
export function forecaster(
  budgets: Budgets,
  lines: readonly SpendLine[],
  { now, firstDay }: { now: number; firstDay: string },
): (spend: Spend) => Forecast | null {
  const [today = '', ...week] = Array.from({ length: forecastDays + 1 }, (_, ago) => dayOf(now - ago * dayMs));
  const wholeDays = week.filter((day) => day >= firstDay);
  const daysLeft = (monthEnd(now) - now) / dayMs;
  const byAccount = new Map<string, Record<string, number>>();
  for (const line of lines) {
    for (const account of budgets.covering(line).map(accountOf)) {
      const days = byAccount.get(account) ?? {};
      byAccount.set(account, days);
      days[line.day ?? ''] = (days[line.day ?? ''] ?? 0) + meteredUsd(line);
    }
  }

  return (spend) => {
    if (wholeDays.length === 0 || isUnknown(spend)) return null;
    const days = byAccount.get(accountOf(spend)) ?? {};
    const daily = wholeDays.map((day) => days[day] ?? 0);
    const todayUsd = days[today] ?? 0;
    const mean = daily.reduce((sum, usd) => sum + usd, todayUsd) / (daily.length + (now % dayMs) / dayMs);
    return {
      usd: spend.spentUsd + daysLeft * mean,
      pessimisticUsd: spend.spentUsd + daysLeft * Math.max(...daily, todayUsd, mean),
      days: daily.length,
    };
  };
}
