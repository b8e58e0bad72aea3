import { limits } from '@economizer/contracts/limits';
import type { TraceBatch, TracePart } from '@economizer/contracts/trace';
import type { Spooled } from './spool';

// What a task has put into the spool bit by bit is sent as one batch. The service's cost goes by batches, not by bytes.

/** The files that may go as one batch: those of one capture, as far as they fit. Oldest first. */
export function groupsOf(files: readonly Spooled[]): Spooled[][] {
  const groups: Spooled[][] = [];
  const open = new Map<string, { files: Spooled[]; bytes: number }>();
  for (const file of files) {
    let group = open.get(file.group);
    if (!group || group.bytes + file.bytes > limits.batchBytes || group.files.length === limits.partsPerBatch) {
      open.set(file.group, (group = { files: [], bytes: 0 }));
      groups.push(group.files);
    }
    group.files.push(file);
    group.bytes += file.bytes;
  }
  return groups;
}

/** Batches of one capture as one, in which a part that follows on from the one before has become part of it. */
export function joinBatches(texts: readonly string[]): string {
  const batches = texts.map((text) => JSON.parse(text) as TraceBatch);
  const parts: TracePart[] = [];
  for (const part of batches.flatMap((batch) => batch.parts)) {
    const last = parts.at(-1);
    if (last && part.from === last.from + last.events.length)
      parts[parts.length - 1] = { ...last, ...part, from: last.from, events: last.events.concat(part.events) };
    else parts.push(part);
  }
  return JSON.stringify({ ...batches[0], parts });
}
