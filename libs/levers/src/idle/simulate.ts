import type { Turn } from '@economizer/contracts/digest';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { Usage } from '@economizer/contracts/trace';
import { addUsage, freshClass, freshUsage, noUsage, promptSize } from '@economizer/pricing/usage';
import type { CacheEntry } from '@economizer/simulation/cache';
import {
  compactionAt,
  isWorthCompacting,
  requestLike,
  restarted,
  summaryRequests,
  uncompacted,
  unrecordedSummary,
} from '@economizer/simulation/compaction';
import { type Rewrite, type Thread, unchanged } from '@economizer/simulation/rewrite';
import type { Assumptions, SimulatedTask } from '@economizer/simulation/simulation';
import { none } from '../lever';
import { narrowed } from './others';
import { dueShare, parsePlan } from './value';

/** In the pessimistic case, the share of a context that a keep-alive fails to keep. */
const lostShare = 0.2;

/** Claude Code limits a keep-alive's answer to one token. Other agents have no such limit. */
const keepAliveUsage = (agent: string, cacheRead: number): Usage => ({
  ...noUsage(),
  input: 20,
  cacheRead,
  output: agent === 'claude-code' ? 1 : 200,
});

/** What we send in one pause. */
interface Pause {
  keepAlives: number;
  compacts: boolean;
}

/** Takes out what the plan `from` did in each pause of the main thread, and then does what `to` would. */
export function simulate(
  { task }: SimulatedTask,
  from: string | undefined,
  to: string | undefined,
  { compaction: costs, isPessimistic }: Assumptions,
): Rewrite | undefined {
  if (task.turns.some(({ at, subagent }) => at === undefined && subagent === undefined)) return undefined;
  if ((from ?? none) === (to ?? none)) return unchanged;
  const [recorded, plan] = [narrowed(parsePlan(from), task), narrowed(parsePlan(to), task)];
  // Keep-alives would use up a subscription's allowance, and only a person's pause is a moment to compact.
  if (task.billing === 'subscription') plan.keepAlives = 0;
  if (task.mode === 'headless') plan.compact = undefined;

  const isLarge = (size: number, thread: Thread): boolean =>
    size > plan.aboveTokens && isWorthCompacting(size, thread, costs);

  function pauseOf(lengthMs: number, own: CacheEntry, thread: Thread, isBetweenTasks: boolean): Pause {
    const deadlines = Math.floor(lengthMs / (dueShare * thread.lifetimeMs));
    const keepAlives = Math.max(0, Math.min(deadlines, plan.keepAlives, plan.cap - (thread.carry.keepAlives ?? 0)));
    return {
      keepAlives,
      compacts: isBetweenTasks && plan.compact === 'expiry' && deadlines > keepAlives && isLarge(own.tokens, thread),
    };
  }

  /** A negative sign takes the requests back. */
  function send({ keepAlives, compacts }: Pause, like: Turn, own: CacheEntry, thread: Thread, sign: 1 | -1 = 1): void {
    const times = (name: string, usage: Usage, count: number): void =>
      thread.send(requestLike(like, name, addUsage(noUsage(), usage, count), count));
    if (keepAlives > 0) times(sideThreads.keepAlive, keepAliveUsage(task.agent, own.tokens), sign * keepAlives);
    if (compacts)
      for (const { usage } of summaryRequests(task.agent, like, own.tokens, own.tokens, costs))
        times(sideThreads.compaction, usage, sign);
  }

  const wasOurs = (turn: Turn): boolean => compactionAt(task, turn)?.trigger === 'idle';

  const rewrite: Rewrite = (given, thread) => {
    if (given.subagent === sideThreads.keepAlive) return undefined;
    if (given.subagent === sideThreads.compaction && wasOurs(given)) return undefined;
    const { own, carry, lifetimeMs, startsTask } = thread;
    if (given.subagent !== undefined || !own || (given.requests ?? 1) > 1) return given;
    const wasCompactedInPause = startsTask && carry.compactedInPause;
    if (startsTask) {
      send(
        { keepAlives: carry.unansweredKeepAlives ?? 0, compacts: !!carry.unansweredSummary },
        given,
        own,
        thread,
        -1,
      );
      carry.unansweredKeepAlives = carry.unansweredSummary = carry.compactedInPause = undefined;
    }
    const pauseMs = (given.at ?? 0) - own.at;
    if (pauseMs < dueShare * lifetimeMs) return given;

    let turn = given;
    if (pauseMs > lifetimeMs && recorded.keepAlives > 0)
      turn = withRead(turn, Math.min(turn.usage.cacheRead, thread.shared?.tokens ?? 0));
    const isOurs = recorded.compact && turn.compacted && compactionAt(task, turn)?.trigger !== 'manual';
    if (startsTask && isOurs)
      unrecordedSummary(task, turn, own.tokens, Math.min(own.tokens, turn.usage.cacheRead), costs).forEach(thread.send);
    if (startsTask && (isOurs || wasCompactedInPause))
      turn = uncompacted(turn, thread, own.tokens, pauseMs <= lifetimeMs, costs);

    const pause = pauseOf(pauseMs, own, thread, startsTask);
    send(pause, turn, own, thread);
    if (pause.keepAlives > 0) carry.keepAlives = (carry.keepAlives ?? 0) + pause.keepAlives;
    const size = promptSize(turn);
    if (turn.compacted) return turn;
    if (pause.compacts) return isWorthCompacting(size, thread, costs) ? restarted(turn, thread, costs) : turn;
    if (pauseMs <= lifetimeMs) return turn;
    if (pauseMs <= (pause.keepAlives * dueShare + 1) * lifetimeMs) {
      // The provider may name another cause of the miss, which a warm cache does not mend.
      if (turn.missCause?.endsWith('_changed')) return turn;
      const kept = Math.round(Math.min(own.tokens, size) * (isPessimistic ? 1 - lostShare : 1));
      return withRead(turn, Math.max(turn.usage.cacheRead, kept));
    }
    if (!startsTask || plan.compact !== 'return' || !isLarge(size, thread)) return turn;
    for (const request of summaryRequests(task.agent, turn, size, turn.usage.cacheRead, costs)) thread.send(request);
    return restarted(turn, thread, costs);
  };

  // A conversation is charged as if it never returned. Its next task takes that back, and pays for the real pause.
  rewrite.afterTask = (last, thread) => {
    if (task.mode === 'headless' || !thread.own) return;
    // A compaction before the cache expires is traced with the task that it follows.
    const followed = task.compactions?.some(({ trigger, at = 0 }) => trigger === 'idle' && at > (last.at ?? 0));
    if (followed) {
      thread.carry.compactedInPause = 1;
      unrecordedSummary(task, last, thread.own.tokens, thread.own.tokens, costs).forEach(thread.send);
    }
    const pause = pauseOf(Infinity, thread.own, thread, true);
    send(pause, last, thread.own, thread);
    thread.carry.unansweredKeepAlives = pause.keepAlives || undefined;
    thread.carry.unansweredSummary = pause.compacts ? 1 : undefined;
  };
  return rewrite;
}

/** The same prompt, with so much of it read from the cache. */
function withRead(turn: Turn, cacheRead: number): Turn {
  const more = cacheRead - turn.usage.cacheRead;
  const usage = { ...turn.usage, cacheRead };
  if (more > 0) addUsage(usage, freshUsage(turn.usage, more), -1);
  else usage[freshClass(usage)] -= more;
  return { ...turn, usage };
}
