import type { TraceEvent } from '@economizer/contracts/trace';
import type { RecordedTask } from '../readers/recording';

/** Sorts by time. An event without one stays behind the event before it. */
export function inTimeOrder(threads: readonly (readonly TraceEvent[])[]): TraceEvent[] {
  const timed = threads.flatMap((events) => {
    let at = 0;
    return events.map((event) => ({ event, at: (at = Math.max(at, ('at' in event ? event.at : 0) ?? 0)) }));
  });
  return timed.sort((a, b) => a.at - b.at).map(({ event }) => event);
}

/** Of a conversation's tasks, in order, the one that was under way at a time. */
export function hostAt<T extends { task: RecordedTask }>(tasks: readonly T[], at = Infinity): T | undefined {
  let [low, high] = [0, tasks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((tasks[middle]?.task.startedAt ?? 0) <= at) low = middle;
    else high = middle - 1;
  }
  return tasks[low];
}
