import type { HistoryReason, policyHistory, ServedVersion, StoredVersion } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import type { Audience } from '@economizer/contracts/policy';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { changesOf } from './changes';
import type { PolicyDecision } from './decisions';

const reasonsPerPage = 100;
const causesShown = 5;

export type Decided = HistoryReason & Pick<PolicyDecision, 'agent' | 'mode' | 'section'>;

/** Its causes are the decisions since the entry before, and the learners' last reasons, on what it changes. Both lists have the newest first. */
export function explained(
  entry: StoredVersion,
  before: StoredVersion | undefined,
  { agent, mode }: Audience,
  learned: readonly HistoryReason[],
  decided: readonly Decided[],
): ServedVersion {
  if (!before) return { ...entry, changes: ['The earliest that is kept'], causes: [] };
  const changes = changesOf(before.policy, entry.policy);
  const isBetween = ({ at }: HistoryReason): boolean => at > before.at && at <= entry.at;
  const mayHaveCaused = ({ section, ...scope }: Decided): boolean =>
    (scope.agent ?? agent) === agent &&
    (scope.mode ?? mode) === mode &&
    (section === undefined || changes.some(({ sections }) => sections?.includes(section) ?? true));
  // Skills are learned for the whole repository. Every other reason names the agent and mode that it is about.
  const candidates = learned
    .filter(isBetween)
    .filter(
      ({ learner, reason }) => learner === detectorEvaluator.name || (reason.includes(agent) && reason.includes(mode)),
    );
  const causes = [
    ...decided.filter((each) => isBetween(each) && mayHaveCaused(each)),
    ...changes.flatMap(({ subject }) => candidates.find(({ reason }) => subject && reason.includes(subject)) ?? []),
  ].map(({ reason }) => reason);
  const { notice } = entry.policy;
  // A fallback or a withdrawal is told only by the policy's own notice.
  if (causes.length === 0 && notice && notice !== before.policy.notice) causes.push(notice);
  return {
    ...entry,
    changes: changes.length > 0 ? changes.map(({ text }) => text) : ['The versions in between are no longer kept'],
    causes: [...new Set(causes)].slice(0, causesShown),
  };
}

/** A page ends between a repository's events, since the next is asked for by event number. Decisions join it by time. */
export function pageOf(
  learned: readonly HistoryReason[],
  decided: readonly Decided[],
  before = Infinity,
): Pick<Answer<typeof policyHistory>, 'reasons' | 'next'> {
  const older = learned.filter(({ seq }) => seq < before);
  const last = older[reasonsPerPage - 1];
  const page = older.filter(({ seq }) => seq >= (last?.seq ?? 0));
  const end = page.length < older.length ? last : undefined;
  const until = learned.findLast(({ seq }) => seq >= before)?.at ?? Infinity;
  const joining = decided
    .filter(({ at }) => at >= (end?.at ?? 0) && at < until)
    .map(({ agent, mode, section, ...reason }) => reason);
  return { reasons: [...page, ...joining].sort((a, b) => b.at - a.at), next: end?.seq ?? null };
}
