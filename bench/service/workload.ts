import type { TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { readHistory } from '@economizer/traces/history/history';
import { syntheticHistory } from '../../apps/cli/src/demo/history';
import { corpusSet, corpusSets, hasCorpus } from '../../test/harness/corpus';

export interface Parcel {
  repo: string;
  body: string;
  events: number;
}

let recorded: { repo: string; tasks: TracePart[] }[] | undefined;
let copies = 0;

export const source = hasCorpus ? 'recorded runs' : 'synthetic runs, for want of the corpus';

/** The corpus's tasks by repository, under conversation ids that no earlier call gave. */
export function freshTasks(): { repo: string; tasks: TracePart[] }[] {
  recorded ??= hasCorpus
    ? corpusSets.map(corpusSet).flatMap(({ folder }) => readHistory([folder]).repos)
    : [...syntheticHistory({ seed: 1, days: 7, until: Date.now(), repositories: 12, tasksPerDay: 12 })];
  const copy = ++copies;
  return recorded.map(({ repo, tasks }) => ({
    repo,
    tasks: tasks.map((part) => ({
      ...part,
      task: { ...part.task, conversation: `${copy}-${part.task.conversation}` },
    })),
  }));
}

/** A repository's tasks in batches of so many at most. */
export function parcelsFor(repo: string, tasks: readonly TracePart[], tasksPerBatch: number): Parcel[] {
  const groups = Array.from({ length: Math.ceil(tasks.length / tasksPerBatch) }, (_, index) =>
    tasks.slice(index * tasksPerBatch, (index + 1) * tasksPerBatch),
  );
  return groups
    .flatMap((group) => batchesOf(repo, group))
    .map((batch) => ({
      repo,
      body: JSON.stringify(batch),
      events: batch.parts.reduce((sum, { events }) => sum + events.length, 0),
    }));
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
