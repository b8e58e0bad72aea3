import type { Digest } from '@economizer/contracts/digest';
import type { TaskHeader } from '@economizer/contracts/trace';
import { digestOf } from '@economizer/traces/digest/digest';
import { withoutCopies } from '@economizer/traces/history/copies';
import { type CloseResult, correction, type TaskPieces, tokensOf } from '../tasks/close';
import type { SentPart } from '../tasks/pieces';
import { withoutTraced } from './traced';

/** Up to this many requests, a task is corrected with each export. */
const shortTask = 10;
const longestWaitMs = 5 * 60_000;

/** The header of a task that comes from telemetry. */
export function exportedTaskIn({ known, pieces }: TaskPieces): TaskHeader | undefined {
  const task = known ?? pieces.find((piece) => 'part' in piece)?.part.task;
  return task?.source === 'telemetry' ? task : undefined;
}

/**
 * Telemetry never tells that a task has ended, so it closes with its first request and is corrected as more come.
 * Requests that `traces` hold count there.
 */
export function closeExported({ known, pieces, overdue }: TaskPieces, traces: readonly Digest[]): CloseResult {
  const parts = pieces.filter((piece) => 'part' in piece);
  const owner = known?.actor ?? parts[0]?.actor;
  const [kept, joined] = [known, joinedDigest(parts.filter(({ actor }) => actor.id === owner?.id))].map(
    (each) => each && withoutTraced(each, traces),
  );
  // Raw parts expire, and the digest stays.
  const digest = joined && (!kept || tokensOf(joined) > tokensOf(kept)) ? joined : kept;
  if (!digest?.turns.length && !known) return { settled: true };
  if (!digest || !known) return { settled: true, event: digest && { type: 'task-closed', digest } };

  // Every learner reads the whole task at each correction, so they are spaced out as it grows.
  if (digest !== known && kept === known && known.turns.length > shortTask && !overdue) {
    const lastedMs = (digest.endedAt ?? 0) - (digest.startedAt ?? 0);
    return { settled: false, dueInMs: Math.min(lastedMs / 2, longestWaitMs) };
  }
  return { settled: true, event: correction(known, digest) };
}

/** Exports come in any order, and an event may be in several. */
function joinedDigest(parts: readonly SentPart[]): Digest | undefined {
  const [first] = parts.toSorted((a, b) => (a.part.task.startedAt ?? 0) - (b.part.task.startedAt ?? 0));
  const copies = new Set(parts.flatMap((sent) => sent.copies ?? []));
  const distinct = new Map(parts.flatMap(({ part }) => part.events.map((event) => [JSON.stringify(event), event])));
  const timed = [...distinct.values()].filter((event) => event.type !== 'catalog');
  timed.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  if (!first) return undefined;
  const { assignment, ...task } = first.part.task;
  const at = parts.reduce((last, { part }) => Math.max(last, part.end?.at ?? 0), 0);
  const events = withoutCopies(timed, (request) => copies.has(request));
  return digestOf({ task, events, end: { reason: 'completed', at } }, first.actor);
}
