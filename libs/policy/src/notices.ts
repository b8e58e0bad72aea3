import type { Policy } from '@economizer/contracts/policy';
import type { Rollback } from './rollback';
import type { Switches } from './rollout';

export const pauseNotice = 'Paused by an admin: every lever is off.';
const rolledBack = 'Rolled back to version';

export const fallbackNotice = (reason: string): string => `Fell back to the agent's defaults. ${reason}`;
export const withdrawalNotice = (lever: string, reason: string): string => `Withdrew ${lever} here. ${reason}`;

/** Why a policy is not what was learned. Empty where it is. */
export function noticeOf(
  { fallback, withdrawn }: Switches,
  { paused, rollback }: { paused?: boolean; rollback?: Rollback },
): string {
  if (paused) return pauseNotice;
  if (fallback) return fallbackNotice(fallback);
  if (rollback) return `${rolledBack} ${rollback.policy.version}, and frozen.`;
  return [...withdrawn].map(([lever, reason]) => withdrawalNotice(lever, reason)).join(' ');
}

/** Whether it was served under a pause or a rollback. */
export function wasImposed({ notice = '' }: Policy): boolean {
  return notice === pauseNotice || notice.startsWith(rolledBack);
}
