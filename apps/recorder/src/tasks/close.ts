import { type Actor, type Digest, digestSchema } from '@economizer/contracts/digest';
import type { StreamEvent } from '@economizer/contracts/events';
import { limits } from '@economizer/contracts/limits';
import { matchesAny } from '@economizer/contracts/repository';
import { promptTokens } from '@economizer/pricing/usage';
import { digestOf } from '@economizer/traces/digest/digest';
import { withoutCopies } from '@economizer/traces/history/copies';
import { assemble } from './assemble';
import type { Piece, ReportedOutcome } from './pieces';

export type TaskEvent = Extract<StreamEvent, { type: 'task-closed' | 'task-corrected' }>;

export interface TaskPieces {
  repo: string;
  /** The task's stored digest. Absent while the task is open. */
  known?: Digest;
  pieces: readonly Piece[];
  /** No more parts are expected, so the task closes with those that have arrived. */
  overdue?: boolean;
}

export interface CloseResult {
  event?: TaskEvent;
  /** Whether every capture of the task is complete or abandoned. */
  settled: boolean;
  /** A correction is held back, and due in this time. */
  dueInMs?: number;
}

/** What a task's pieces add to its repository's stream. The same pieces give the same digest in any order. */
export function close({ repo, known, pieces, overdue = false }: TaskPieces): CloseResult {
  const sent = assemble(pieces.filter((piece) => 'part' in piece));
  // A pull request's job cannot take a task from another actor by sending it first.
  const isContested = sent.some(({ actor, admin }) => !actor.unreviewed && !admin);
  const captures = sent.filter(({ actor }) => !(isContested && actor.unreviewed));
  const kept = isContested && known?.actor.unreviewed ? undefined : known;
  const usable = captures.filter(({ complete }) => complete || overdue);
  const owner = kept?.actor ?? (usable.find(({ admin }) => !admin) ?? usable[0])?.actor;
  if (!owner) return { settled: overdue };

  const copies = new Set(pieces.flatMap((piece) => ('part' in piece ? (piece.copies ?? []) : [])));
  let digest = kept;
  let reported: boolean | undefined;
  for (const capture of captures) {
    if (capture.actor.id !== owner.id && !capture.admin) continue;
    reported = capture.trace.success ?? reported;
    if (!usable.includes(capture)) continue;
    const { events } = capture.trace;
    const own = copies.size > 0 ? withoutCopies(events, (request) => copies.has(request)) : events;
    if (own.length === 0 && events.length > 0) continue;
    const next = digestOf({ ...capture.trace, events: own }, owner);
    digest = digest ? merge(digest, next) : next;
  }
  const settled = usable.length === captures.length;
  if (!digest) return { settled };

  const outcomes = pieces.filter(
    (piece): piece is ReportedOutcome => 'repos' in piece && mayReport(piece, repo, owner),
  );
  const success = outcomes.sort((a, b) => a.at - b.at).at(-1)?.success ?? reported;
  if (success !== undefined) digest = { ...digest, outcome: { success, source: 'reported' } };
  return { settled, event: known ? correction(known, digest) : { type: 'task-closed', digest } };
}

export function mayReport(
  { repos, unreviewed }: Pick<ReportedOutcome, 'repos' | 'unreviewed'>,
  repo: string,
  owner?: Actor,
): boolean {
  return matchesAny(repos, repo) && !(unreviewed && owner?.trusted);
}

export function tokensOf({ turns }: Digest): number {
  return turns.reduce((sum, { usage }) => sum + promptTokens(usage) + usage.output, 0);
}

/** Of two captures of one task, the fuller one wins. A live capture adds the fields that transcripts lack. */
function merge(old: Digest, next: Digest): Digest {
  const ranks = (each: Digest): number[] => [
    tokensOf(each),
    each.events,
    Number(each.ending !== 'abandoned'),
    Number(each.source === 'live'),
  ];
  const oldRanks = ranks(old);
  const lead =
    ranks(next)
      .map((rank, index) => rank - (oldRanks[index] ?? 0))
      .find(Boolean) ?? 0;
  const [fuller, other] = lead >= 0 ? [next, old] : [old, next];
  const outcome = [next, old].find((each) => each.outcome.source === 'reported')?.outcome ?? fuller.outcome;
  const commits = (old.commits ?? next.commits) && {
    commits: [...new Set([old.commits ?? [], next.commits ?? []].flat())].sort().slice(0, limits.commitIds),
  };
  if (other.source === 'import' || fuller.source === 'live') return { ...fuller, ...commits, outcome };
  const { source, mode, environment, workload, billing, assignment, interventions, catalog, ending } = other;
  const live = Object.entries({ source, mode, environment, workload, billing, assignment, interventions, catalog });
  return {
    ...fuller,
    ...Object.fromEntries(live.filter(([, value]) => value !== undefined)),
    ...(ending !== 'abandoned' && { ending }),
    ...commits,
    outcome: outcome.source === 'inferred' && ending === 'stopped' ? other.outcome : outcome,
  };
}

export function correction(known: Digest, digest: Digest): TaskEvent | undefined {
  const changed = digestSchema
    .keyof()
    .options.filter((field) => JSON.stringify(known[field]) !== JSON.stringify(digest[field]));
  if (changed.length === 0) return undefined;
  const added = changed.filter((field) => known[field] === undefined);
  const before = Object.fromEntries(
    changed.filter((field) => !added.includes(field)).map((field) => [field, known[field]]),
  );
  return { type: 'task-corrected', digest, before, ...(added.length > 0 && { added }) };
}
