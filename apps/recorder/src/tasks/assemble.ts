import type { TraceEvent } from '@economizer/contracts/trace';
import type { TaskTrace } from '@economizer/traces/digest/digest';
import type { SentPart } from './pieces';

/** One recording of a task. */
export interface Capture extends Pick<SentPart, 'actor' | 'admin'> {
  trace: TaskTrace;
  /** It has an end, and no event before it is missing. */
  complete: boolean;
}

/** Joins parts into their captures, whatever their order and however they overlap. */
export function assemble(parts: readonly SentPart[]): Capture[] {
  const captures = new Map<string, Capture & { events: TraceEvent[]; reached: number; gapless: boolean }>();
  const ordered = parts.toSorted(
    ({ part: a }, { part: b }) =>
      a.from - b.from || a.events.length - b.events.length || Number(Boolean(a.end)) - Number(Boolean(b.end)),
  );
  for (const { part, actor, admin } of ordered) {
    const key = `${actor.id}/${part.capture}`;
    const before = captures.get(key);
    const { events = [], reached = 0, gapless: wasGapless = true } = before ?? {};
    for (const event of part.events.slice(Math.max(0, reached - part.from))) events.push(event);
    const gapless = wasGapless && part.from <= reached;
    const end = part.end ?? before?.trace.end;
    captures.set(key, {
      actor,
      admin,
      events,
      gapless,
      reached: Math.max(reached, part.from + part.events.length),
      complete: gapless && end !== undefined,
      // A later part's header knows best what was really applied.
      trace: {
        task: { ...before?.trace.task, ...part.task },
        events,
        end,
        success: part.success ?? before?.trace.success,
      },
    });
  }
  return [...captures.values()];
}
