import type { Records } from '@economizer/contracts/learner';
import type { LedgerEvent, LedgerSettings } from '@economizer/contracts/ledger';
import { dayMs } from '@economizer/format/day';
import type { CommittedWork } from './work';

// Conversations wait for their outcome in one record for each hour in which some began, and a merged commit has a
// record with its time. So traces and merges may come in either order.

export type OutcomesDue = Extract<LedgerEvent, { type: 'outcomes-due' }>;
type PullRequestClosed = Extract<LedgerEvent, { type: 'pull-request-closed' }>;

export interface OutcomeSchedule {
  /** The start of each hour that has waiting conversations. */
  hours: number[];
  /** The newest event that added an hour. */
  changedAt: number;
  lastPullRequestAt?: number;
}

const hourMs = 3_600_000;
const hourOf = (at: number): number => at - (at % hourMs);

/** A repository that has reported no pull request for this long before a conversation is judged by commits. */
const mergesLapseMs = 30 * dayMs;

export const waitingKey = (since: number): string => `waiting:${hourOf(since)}`;
export const mergeKey = (commit: string): string => `merged:${commit}`;

export function awaitOutcome(
  schedule: OutcomeSchedule,
  records: Records,
  conversation: string,
  since: number,
  seq: number,
): void {
  const waiting = (records.get(waitingKey(since)) ?? []) as string[];
  if (waiting.push(conversation) === 1) {
    schedule.hours.push(hourOf(since));
    schedule.changedAt = seq;
  }
  records.set(waitingKey(since), waiting);
}

export function notePullRequest(
  schedule: OutcomeSchedule,
  records: Records,
  { merged, closedAt, commits }: PullRequestClosed,
): void {
  schedule.lastPullRequestAt = Math.max(schedule.lastPullRequestAt ?? 0, closedAt);
  for (const key of merged ? commits.map(mergeKey) : [])
    records.set(key, Math.min(closedAt, (records.get(key) as number | undefined) ?? Infinity));
}

/** The event to append, if conversations have come of age by now. Rules have no clock, so the service asks this. */
export function outcomesDue(
  { hours }: OutcomeSchedule,
  { outcomeDays }: LedgerSettings,
  now: number,
): OutcomesDue | undefined {
  const ageMs = Math.round(outcomeDays * dayMs);
  const startedBefore = hourOf(now - ageMs);
  return hours.some((hour) => hour < startedBefore) ? { type: 'outcomes-due', startedBefore, ageMs } : undefined;
}

export function dueKeys({ hours }: OutcomeSchedule, { startedBefore }: OutcomesDue): string[] {
  return hours.filter((hour) => hour < startedBefore).map(waitingKey);
}

export function dueConversations(schedule: OutcomeSchedule, records: Pick<Records, 'get'>, due: OutcomesDue): string[] {
  return dueKeys(schedule, due).flatMap((key) => (records.get(key) ?? []) as string[]);
}

export function clearDue(schedule: OutcomeSchedule, records: Records, due: OutcomesDue): void {
  for (const key of dueKeys(schedule, due)) records.set(key, []);
  schedule.hours = schedule.hours.filter((hour) => hour >= due.startedBefore);
}

/** Whether a commit was merged by the fixed age, or only made by then where no merges are reported. */
export function hasSucceeded(
  { lastPullRequestAt = -Infinity }: OutcomeSchedule,
  records: Records,
  { commits }: CommittedWork,
  since: number,
  { ageMs }: OutcomesDue,
): boolean {
  const needsMerge = lastPullRequestAt >= since - mergesLapseMs;
  return Object.entries(commits).some(([id, madeAt]) => {
    const doneAt = needsMerge ? (records.get(mergeKey(id)) as number | undefined) : madeAt;
    return doneAt !== undefined && doneAt <= since + ageMs;
  });
}
