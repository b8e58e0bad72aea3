import type { TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { readHistory } from '@economizer/traces/history/history';
import { corpusSet, corpusSets, hasCorpus, noCorpus } from '../../test/harness/corpus';
import { Skipped } from '../benchmark';

export interface Parcel {
  repo: string;
  body: string;
  events: number;
}

let recorded: { repo: string; tasks: TracePart[] }[] | undefined;
let copies = 0;

/** The corpus's tasks by repository, under conversation ids that no earlier call gave. */
export function freshTasks(): { repo: string; tasks: TracePart[] }[] {
  if (!hasCorpus) throw new Skipped(noCorpus);
  recorded ??= corpusSets.map(corpusSet).flatMap(({ folder }) => readHistory([folder]).repos);
  const copy = ++copies;
  return recorded.map(({ repo, tasks }) => ({
    repo,
    tasks: tasks.map((part) => ({ ...part, task: { ...part.task, conversation: `${copy}-${part.task.conversation}` } })),
  }));
}

/** Copies of the corpus in batches of so many tasks at most, with the repositories taking turns. */
export function parcelsOf(times: number, tasksPerBatch: number): Parcel[] {
  return Array.from({ length: times }).flatMap(() => {
    const placed = freshTasks().flatMap(({ repo, tasks }) => {
      const groups = Array.from({ length: Math.ceil(tasks.length / tasksPerBatch) }, (_, index) =>
        tasks.slice(index * tasksPerBatch, (index + 1) * tasksPerBatch),
      );
      return groups.flatMap((group, index) => batchesOf(repo, group).map((batch) => ({ batch, place: index / groups.length })));
    });
    return placed
      .sort((a, b) => a.place - b.place)
      .map(({ batch }) => ({
        repo: batch.repo,
        body: JSON.stringify(batch),
        events: batch.parts.reduce((sum, { events }) => sum + events.length, 0),
      }));
  });
}
