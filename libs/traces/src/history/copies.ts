import { type TraceEvent } from '@economizer/contracts/trace';

export const requestIdsOf = (events: readonly TraceEvent[]): string[] =>
  events.flatMap((event) => (event.type === 'request' ? (event.id ?? []) : []));

/**
 * A task's events without the requests that count elsewhere, and without what followed from those.
 * Empty where the whole task is a copy.
 */
export function withoutCopies(events: readonly TraceEvent[], isCopy: (request: string) => boolean): TraceEvent[] {
  /** The threads whose latest request is a copy. */
  const copying = new Set<string | undefined>();
  const kept = events.filter((event) => {
    if (event.type === 'catalog') return true;
    if (event.type !== 'request') return !copying.has(event.subagent);
    if (event.id !== undefined && isCopy(event.id)) copying.add(event.subagent);
    else copying.delete(event.subagent);
    return !copying.has(event.subagent);
  });
  return kept.length === events.length || kept.some(({ type }) => type === 'request') ? kept : [];
}
