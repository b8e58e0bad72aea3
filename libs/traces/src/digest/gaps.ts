import type { Gap } from '@economizer/contracts/gaps';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { TaskEnd, TraceEvent } from '@economizer/contracts/trace';
import { isImpossibleUsage } from './plausible';

/** What the reader knew to be missing from a task, and what its events show to be. */
export function gapsOf({ events, end }: { events: readonly TraceEvent[]; end?: TaskEnd }): Gap[] {
  const gaps = new Set(end?.gaps);
  const has = (type: TraceEvent['type']): boolean => events.some((event) => event.type === type);
  if (has('call') && !has('request')) gaps.add('usage-missing');
  if (
    has('compaction') &&
    !events.some((event) => event.type === 'request' && event.subagent === sideThreads.compaction)
  )
    gaps.add('compaction-missing');
  if (events.some((event) => event.type === 'request' && isImpossibleUsage(event.usage))) gaps.add('impossible');
  return [...gaps].sort();
}
