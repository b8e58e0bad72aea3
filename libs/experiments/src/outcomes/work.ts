import type { Digest } from '@economizer/contracts/digest';
import { limits } from '@economizer/contracts/limits';
import type { Observed, Totals } from '../statistics/experiment';

/** What an interactive conversation committed, and whether that made it a success. */
export interface CommittedWork {
  /** By commit id: when the task that made it ended. Emptied once there is an outcome. */
  commits: Record<string, number>;
  /** Decided once, at a fixed age. */
  success?: boolean;
}

/** Where an adapter records no commits, every conversation would look like a failure. One that lost its end counts. */
export function recordsCommits({ mode, commits, ending }: Digest): boolean {
  return mode === 'interactive' && (commits !== undefined || ending === 'abandoned');
}

export function addCommits(work: CommittedWork, { commits = [], endedAt }: Digest, now: number): void {
  if (work.success !== undefined) return;
  const room = limits.commitIds - Object.keys(work.commits).length;
  for (const id of commits.slice(0, room)) work.commits[id] ??= Math.min(endedAt ?? now, now);
}

/** One yes or no for the whole conversation and its whole cost, unless outcomes were reported for its tasks. */
export function withOutcome(totals: Totals, work: CommittedWork | undefined): Observed {
  if (!work || totals.reported > 0) return totals;
  if (work.success === undefined) return { ...totals, awaitsOutcome: true };
  return {
    ...totals,
    reported: 1,
    solved: Number(work.success),
    reportedUsd: totals.usd,
    reportedColdUsd: totals.coldUsd,
  };
}
