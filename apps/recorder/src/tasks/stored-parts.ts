import type { TraceStore } from '@economizer/platform/ports';
import { recordOfPart, type SentPart } from './pieces';

export type TaskParts = [task: string, parts: SentPart[]];

/** Gives the tasks that have something new. A part that is sent again after it has been digested is nothing new. */
export async function storeParts(
  traces: TraceStore,
  repo: string,
  tasks: readonly TaskParts[],
  isClosed: (task: string) => boolean,
): Promise<TaskParts[]> {
  const at = Date.now();
  const records = tasks.flatMap(([task, parts]) => parts.map((each) => recordOfPart(task, repo, each, at)));
  // A whole task is settled before it is digested, so its record does not tell.
  const repeated = new Set(await traces.settledAmong(records.filter(({ task, open }) => open && isClosed(task))));
  const fresh = records.filter((record) => !repeated.has(record));
  await traces.put(fresh);
  const changed = new Set(fresh.map(({ task }) => task));
  return tasks.filter(([task]) => changed.has(task));
}

/** The ids of each task's records that may close it or change its outcome. */
export async function finalsByTask(traces: TraceStore, tasks: readonly TaskParts[]): Promise<Map<string, string[]>> {
  const finals = new Map<string, string[]>();
  for (const { task, id } of await traces.finals(tasks.map(([each]) => each))) {
    if (!finals.get(task)?.push(id)) finals.set(task, [id]);
  }
  return finals;
}
