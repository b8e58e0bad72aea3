import type { TraceStore } from '@economizer/platform/ports';
import { requestIdsOf } from '@economizer/traces/history/copies';
import { isWhole, type SentPart } from './pieces';

/**
 * Notes in each part the requests that another task has sent before, as a fork's parent has.
 * Gives the tasks that came whole and hold nothing else.
 */
export async function markCopies(traces: TraceStore, tasks: readonly [string, SentPart[]][]): Promise<Set<string>> {
  const claims = tasks.flatMap(([task, parts]) =>
    // A pull request's job cannot take a request from another actor by sending it first.
    parts.flatMap((sent) =>
      sent.actor.unreviewed ? [] : requestIdsOf(sent.part.events).map((request) => ({ request, task })),
    ),
  );
  const lost = new Set((await traces.claim(claims)).map(({ request, task }) => `${task} ${request}`));
  const copied = new Set<string>();
  for (const [task, parts] of lost.size > 0 ? tasks : []) {
    for (const sent of parts) {
      const copies = requestIdsOf(sent.part.events).filter((request) => lost.has(`${task} ${request}`));
      if (copies.length > 0) sent.copies = copies;
    }
    const isCopy = ({ part, copies }: SentPart): boolean =>
      isWhole(part) && copies?.length === part.events.filter(({ type }) => type === 'request').length;
    if (parts.every(isCopy)) copied.add(task);
  }
  return copied;
}
