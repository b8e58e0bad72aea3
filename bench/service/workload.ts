import type { TraceBatch, TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { readHistory } from '@economizer/traces/history/history';
import { corpusSet, corpusSets, hasCorpus, syntheticRepositories } from '../../test/harness/corpus';

export interface Parcel {
  repo: string;
  body: string;
  events: number;
}

let recorded: { repo: string; tasks: TracePart[] }[] | undefined;
let copies = 0;

export { source } from '../../test/harness/corpus';

/** The corpus's tasks by repository, under conversation ids that no earlier call gave. */
export function freshTasks(): { repo: string; tasks: TracePart[] }[] {
  recorded ??= hasCorpus
    ? corpusSets.map(corpusSet).flatMap(({ folder }) => readHistory([folder]).repos)
    : syntheticRepositories();
  const copy = ++copies;
  return recorded.map(({ repo, tasks }) => ({
    repo,
    tasks: tasks.map((part) => ({
      ...part,
      events: part.events.map((event) => ('id' in event ? { ...event, id: `${copy}-${event.id}` } : event)),
      task: { ...part.task, conversation: `${copy}-${part.task.conversation}` },
    })),
  }));
}

function parcelOf(batch: TraceBatch): Parcel {
  const events = batch.parts.reduce((sum, part) => sum + part.events.length, 0);
  return { repo: batch.repo, body: JSON.stringify(batch), events };
}

/** A repository's tasks in batches of so many at most. */
export function parcelsFor(repo: string, tasks: readonly TracePart[], tasksPerBatch: number): Parcel[] {
  const groups = Array.from({ length: Math.ceil(tasks.length / tasksPerBatch) }, (_, index) =>
    tasks.slice(index * tasksPerBatch, (index + 1) * tasksPerBatch),
  );
  return groups.flatMap((group) => batchesOf(repo, group)).map(parcelOf);
}

/** Copies of the corpus, with the repositories taking turns. */
export function parcelsOf(times: number, tasksPerBatch: number): Parcel[] {
  return Array.from({ length: times }).flatMap(() =>
    freshTasks()
      .map(({ repo, tasks }) => parcelsFor(repo, tasks, tasksPerBatch))
      .flatMap((parcels) => parcels.map((parcel, index) => ({ parcel, place: index / parcels.length })))
      .sort((a, b) => a.place - b.place)
      .map(({ parcel }) => parcel),
  );
}

/** A copy of the corpus whose tasks all run at once, each sending its events in so many batches. */
export function piecemeal(pieces: number): Parcel[] {
  const wholes = parcelsOf(1, 1).map(({ body }) => JSON.parse(body) as TraceBatch);
  const pieceOf = ({ events, end, success, ...part }: TracePart, piece: number): TracePart => {
    const [from = 0, to] = [piece, piece + 1].map((at) => Math.floor((at * events.length) / pieces));
    return {
      ...part,
      from: part.from + from,
      events: events.slice(from, to),
      ...(piece === pieces - 1 && { end, success }),
    };
  };
  return Array.from({ length: pieces }).flatMap((_, piece) =>
    wholes.map((batch) => parcelOf({ ...batch, parts: batch.parts.map((part) => pieceOf(part, piece)) })),
  );
}
