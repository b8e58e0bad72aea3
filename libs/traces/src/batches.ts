import { limits } from '@economizer/contracts/limits';
import type { TraceBatch, TracePart } from '@economizer/contracts/trace';

/** Room for a batch's own fields and its repository's name. */
const envelopeBytes = 2_000;
const roomBytes = limits.batchBytes - envelopeBytes;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) + 1;

interface Piece {
  part: TracePart;
  bytes: number;
}

/** A part in consecutive pieces that each fit a batch, with their sizes. */
function* piecesOf(part: TracePart): Generator<Piece> {
  const whole = part.events.length <= 10_000 ? bytesOf(part) : Infinity;
  if (whole <= roomBytes) {
    yield { part, bytes: whole };
    return;
  }

  const { events, end, success, ...shared } = part;
  const empty = bytesOf({ ...part, from: limits.eventsPerTask, events: [] });
  let start = 0;
  let bytes = empty;
  for (const [at, event] of events.entries()) {
    const size = bytesOf(event);
    if (bytes + size > roomBytes && at > start) {
      yield { part: { ...shared, from: part.from + start, events: events.slice(start, at) }, bytes };
      [start, bytes] = [at, empty];
    }
    bytes += size;
  }
  yield { part: { ...part, from: part.from + start, events: events.slice(start) }, bytes };
}

/** Packs parts, in order, into as few batches as the service's limits allow. */
export function batchesOf(repo: string, parts: Iterable<TracePart>): TraceBatch[] {
  const batches: TraceBatch[] = [];
  let used = 0;
  for (const part of parts) {
    for (const { part: piece, bytes } of piecesOf(part)) {
      const batch = batches.at(-1);
      if (batch && used + bytes <= roomBytes && batch.parts.length < limits.partsPerBatch) {
        batch.parts.push(piece);
        used += bytes;
      } else {
        batches.push({ v: 1, repo, parts: [piece] });
        used = bytes;
      }
    }
  }
  return batches;
}
