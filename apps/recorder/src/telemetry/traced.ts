import type { Digest, Turn } from '@economizer/contracts/digest';
import { isSideThread, sideThreads } from '@economizer/contracts/side-threads';
import { promptTokens } from '@economizer/pricing/usage';

// Telemetry and traces share no id for a request. Within one conversation, its prompt's size or its time tells.

/** Output is left out, since a trace may have only an estimate of it. */
const sizeOf = ({ usage }: Turn): string => `${promptTokens(usage)} ${usage.cacheRead}`;

const threadOf = ({ subagent }: Turn): string =>
  subagent === undefined ? 'main' : isSideThread(subagent) ? subagent : 'subagent';

/**
 * Gives a test of whether one of a conversation's traces holds a request: it has one of the same size, or was following
 * that kind of thread at the time. Requests beside the task, such as for a title, go by size alone.
 */
export function tracedBy(traces: readonly Digest[]): (request: Turn) => boolean {
  const sizes = new Set(traces.flatMap(({ turns }) => turns.map(sizeOf)));
  const spans = traces.map(({ startedAt = Infinity, endedAt = 0, turns }) => {
    const threads = new Set(turns.map(threadOf));
    threads.delete(sideThreads.unlisted);
    return { startedAt, endedAt, threads };
  });
  return (request) => {
    const { at = NaN } = request;
    return (
      sizes.has(sizeOf(request)) ||
      spans.some(
        ({ startedAt, endedAt, threads }) => at >= startedAt && at <= endedAt && threads.has(threadOf(request)),
      )
    );
  };
}

/** What is left of a task from telemetry beside the traces. They tell of its calls better, so those go too. */
export function withoutTraced(task: Digest, traces: readonly Digest[]): Digest {
  const isTraced = tracedBy(traces);
  const turns = task.turns.filter((turn) => !isTraced(turn));
  if (turns.length === task.turns.length) return task;
  const { compactions, gaps, ...rest } = task;
  const turnCount = turns.reduce((sum, { subagent, requests = 1 }) => sum + (subagent === undefined ? requests : 0), 0);
  return { ...rest, turns, turnCount, events: turns.length, steps: [], calls: [] };
}
