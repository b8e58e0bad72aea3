import { addUsage, freshClass, noUsage } from '@economizer/pricing/usage';
import { type Rewrite, unchanged } from '@economizer/simulation/rewrite';
import type { Assumptions, SimulatedTask } from '@economizer/simulation/simulation';

/**
 * A request that follows a poll is held until the command has ended, so the polls that came within the wait are not
 * sent, but for the last, which fetches the result. In the pessimistic case every second one still is. How often a task that waited would have polled is unknown.
 */
export function simulate(
  { task }: SimulatedTask,
  from: string | undefined,
  to: string | undefined,
  { isPessimistic }: Assumptions,
): Rewrite | undefined {
  if (from === to) return unchanged;
  if (from !== undefined || to === undefined) return undefined;
  if (!task.turns.some(({ polled }) => polled)) return unchanged;
  const waitMs = 1_000 * parseInt(to);
  const main = task.turns.filter(({ subagent }) => subagent === undefined);
  const fetchedAt = new Set(main.flatMap(({ at, polled }, index) => (polled && !main[index + 1]?.polled ? at : [])));
  let waiting: { since: number; polls: number } | undefined;
  /** New text of the dropped requests, which the next one then pays for in full. */
  let unpaid = 0;

  return (turn) => {
    const { at, polled, subagent, usage } = turn;
    if (subagent !== undefined) return turn;
    if (
      polled &&
      waiting &&
      at !== undefined &&
      at - waiting.since < waitMs &&
      !fetchedAt.has(at) &&
      !(isPessimistic && waiting.polls++ % 2)
    ) {
      unpaid += usage.input + usage.cacheWrite + usage.cacheWrite1h;
      return undefined;
    }
    waiting = polled && at !== undefined ? { since: at, polls: 0 } : undefined;
    if (unpaid === 0) return turn;
    const moved = Math.min(unpaid, usage.cacheRead);
    unpaid = 0;
    return { ...turn, usage: addUsage({ ...usage }, { ...noUsage(), cacheRead: -moved, [freshClass(usage)]: moved }) };
  };
}
