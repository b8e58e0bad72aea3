import { saveEveryMs } from '@economizer/adapter/conversation/pace';
import { TaskBuffer } from '@economizer/adapter/conversation/task-buffer';
import { joinBatches } from '@economizer/adapter/spool/join';
import type { TraceEvent, TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';

const isMain = (event: TraceEvent): boolean => event.type !== 'catalog' && event.subagent === undefined;

/**
 * The batches that a live adapter would send for a recorded task, by the times of its events. The task ends with its
 * main thread, so what a background subagent does later follows the end.
 */
export function sentLive(repo: string, { task, events, end }: TracePart, holdMs: number): string[] {
  let at = task.startedAt ?? 0;
  const timed = events.map((event) => ({ event, at: (at = ('at' in event && event.at) || at) }));
  const endsAt = Math.max(timed[0]?.at ?? 0, ...timed.filter(({ event }) => isMain(event)).map((each) => each.at));
  const tickOf = (time: number): number => Math.ceil(time / saveEveryMs) * saveEveryMs;
  const ticks = new Map<number, TraceEvent[]>([[tickOf(endsAt), []]]);
  for (const { event, at: time } of timed) if (!ticks.get(tickOf(time))?.push(event)) ticks.set(tickOf(time), [event]);

  const buffer = new TaskBuffer(task);
  const [sent, held]: [string[], string[]] = [[], []];
  let dueAt = Infinity;
  const send = (): void => {
    if (held.length > 0) sent.push(joinBatches(held.splice(0)));
    dueAt = Infinity;
  };
  for (const [now, added] of [...ticks].sort(([a], [b]) => a - b)) {
    if (now >= dueAt) send();
    for (const event of added) buffer.add(event);
    if (now === tickOf(endsAt)) buffer.end({ ...end, at: endsAt });
    const part = buffer.takePart(false);
    if (!part) continue;
    held.push(...batchesOf(repo, [part]).map((batch) => JSON.stringify(batch)));
    dueAt = Math.min(dueAt, now + (buffer.isAwaited(part, now) ? 0 : holdMs));
  }
  send();
  return sent;
}
