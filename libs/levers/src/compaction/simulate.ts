import type { Turn } from '@economizer/contracts/digest';
import { sideThreads } from '@economizer/contracts/side-threads';
import { addUsage, noUsage, promptSize } from '@economizer/pricing/usage';
import {
  compactionAt,
  isWorthCompacting,
  requestLike,
  restarted,
  summaryRequests,
  uncompacted,
  unrecordedSummary,
} from '@economizer/simulation/compaction';
import { hasHistory, type Rewrite, type Thread, unchanged } from '@economizer/simulation/rewrite';
import type { Assumptions, SimulatedTask } from '@economizer/simulation/simulation';
import { tokensIn } from '../tokens';

/** An agent compacts a little before its limit. One that did so far below ours had a smaller window of its own. */
export const nearLimit = 0.9;

/** Compacts wherever a thread passes the limit `to`, and undoes the compactions that a lower limit `from` caused. */
export function simulate(
  { task, mayStartLarger }: SimulatedTask,
  from: string | undefined,
  to: string | undefined,
  { compaction: costs }: Assumptions,
): Rewrite {
  if (from === to) return unchanged;
  const recordedLimit = tokensIn(from);
  const limit = tokensIn(to) ?? tokensIn(task.assignment?.applied.values?.compaction?.otherwise);
  if (limit === undefined || limit === recordedLimit) return unchanged;
  const isRaised = recordedLimit !== undefined && limit > recordedLimit;
  // A compaction that was undone, in this task or an earlier one, leaves a context larger than it was recorded.
  const mayBeLarger = isRaised || task.compactions || mayStartLarger;
  if (!mayBeLarger && task.turns.every((turn) => promptSize(turn) <= limit)) return unchanged;

  const wasOurs = (turn: Turn, lastSize = 0): boolean => {
    const { trigger = 'auto', tokensBefore = lastSize } = compactionAt(task, turn) ?? {};
    return isRaised && trigger === 'auto' && tokensBefore >= nearLimit * recordedLimit;
  };
  /** Takes back the summary of a recorded compaction for which the simulated context, compacted earlier, is too small. */
  const takeBack = (turn: Turn, thread: Thread): boolean => {
    const { lastSize } = thread;
    const { trigger = 'auto', summary } = compactionAt(task, turn) ?? {};
    const isTooSmall = lastSize.recorded > limit && lastSize.simulated < nearLimit * lastSize.recorded;
    if (trigger !== 'auto' || !isTooSmall) return false;
    if (summary) thread.send(requestLike(turn, sideThreads.compaction, addUsage(noUsage(), summary.usage, -1), -1));
    return true;
  };
  return (recorded, thread) => {
    if (recorded.subagent === sideThreads.compaction && wasOurs(recorded, promptSize(recorded))) return undefined;
    // A merged turn hides when its context passed the limit.
    if (!hasHistory(recorded) || (recorded.requests ?? 1) > 1) return recorded;
    const { own } = thread;
    let turn = recorded;
    if (turn.compacted && own && wasOurs(turn, own.tokens))
      unrecordedSummary(task, turn, thread.lastSize.recorded, own.tokens, costs).forEach(thread.send);
    if (turn.compacted && own && (wasOurs(turn, own.tokens) || takeBack(turn, thread))) {
      turn = uncompacted(turn, thread, thread.lastSize.simulated, (turn.at ?? 0) - own.at <= thread.lifetimeMs, costs);
    }
    const size = promptSize(turn);
    // Gemini CLI and pi compact only at a person's message.
    const canSplit = !['gemini', 'pi'].includes(task.agent) || (thread.startsTask && !thread.isOpening);
    if (size <= limit || !canSplit || !isWorthCompacting(size, thread, costs)) return turn;
    for (const request of summaryRequests(task.agent, turn, size, turn.usage.cacheRead, costs)) thread.send(request);
    return restarted(turn, thread, costs);
  };
}
