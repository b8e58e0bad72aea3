import type { Interval, LedgerSettings } from '@economizer/contracts/ledger';
import { infoOf } from '@economizer/levers/catalog';
import type { Enrolment } from './enrolment';
import { overriddenShare } from './statistics/compare';
import { addSums, type Overrides } from './statistics/experiment';
import { describeInterval } from './statistics/wording';

/** By lever, for those that were given outside a trial. */
export type OverridesByLever = Record<string, Overrides>;

export function countOverrides(byLever: OverridesByLever, { overridden, trials }: Enrolment, sign: 1 | -1): void {
  for (const [lever, isOverridden] of Object.entries(overridden)) {
    if (!infoOf(lever) || trials.some((trial) => trial.lever === lever)) continue;
    addSums((byLever[lever] ??= { given: 0, overridden: 0 }), { given: 1, overridden: Number(isOverridden) }, sign);
  }
}

/** Why a lever should be withdrawn, if people keep overriding it. */
export function overriddenTooOften(share: Interval | null | undefined, settings: LedgerSettings): string | undefined {
  if (!share || share.low <= settings.overrideLimit) return undefined;
  return `People overrode it in ${describeInterval(share, '%')} of conversations.`;
}

/** The levers that a repository no longer gets outside a trial, each with the reason. */
export function overriddenLevers(
  byLever: OverridesByLever,
  settings: LedgerSettings,
): [lever: string, reason: string][] {
  return Object.entries(byLever).flatMap(([lever, overrides]) => {
    const reason = overriddenTooOften(overriddenShare(overrides, settings), settings);
    return reason ? [[lever, reason] as [string, string]] : [];
  });
}
