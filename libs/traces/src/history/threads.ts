import type { TraceEvent } from '@economizer/contracts/trace';

/** Sorts by time. An event without one stays behind the event before it. */
export function inTimeOrder(threads: readonly (readonly TraceEvent[])[]): TraceEvent[] {
  const timed = threads.flatMap((events) => {
    let at = 0;
    return events.map((event) => ({ event, at: (at = Math.max(at, ('at' in event ? event.at : 0) ?? 0)) }));
  });
  return timed.sort((a, b) => a.at - b.at).map(({ event }) => event);
}
