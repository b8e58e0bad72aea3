import type { Turn } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { alive, billedLifetime, type CacheEntry, isMainRequest } from '@economizer/simulation/cache';
import { type Rewrite, type Thread, unchanged } from '@economizer/simulation/rewrite';
import type { SimulatedTask } from '@economizer/simulation/simulation';

const writesToCache = ({ usage }: Turn): boolean => usage.cacheWrite + usage.cacheWrite1h > 0;

/** The lifetime that a task's main thread was billed for, where its model has two and its requests have times. */
export function billedValue({ task: { turns }, hasHourlyCache }: SimulatedTask): CacheLifetime | undefined {
  const main = turns.filter(isMainRequest);
  const writer = main.find(writesToCache);
  if (!writer || main.some(({ at }) => at === undefined)) return undefined;
  return hasHourlyCache(writer) ? billedLifetime(turns) : undefined;
}

/** A subagent is changed only where it wrote for an hour, since agents otherwise give subagents 5 minutes. */
export function simulate(
  { task: { turns } }: SimulatedTask,
  from: CacheLifetime | undefined,
  to: CacheLifetime | undefined,
): Rewrite | undefined {
  // What another lifetime would cost depends on the pauses between requests.
  if (turns.some((turn) => turn.at === undefined && writesToCache(turn))) return undefined;
  if (!from || !to || from === to) return unchanged;
  const hourly = new Set(turns.filter(({ usage }) => usage.cacheWrite1h > 0).map(({ subagent }) => subagent));
  return (turn, thread) => {
    const { at, subagent } = turn;
    if (at === undefined || (subagent !== undefined && (to === '1h' || !hourly.has(subagent)))) return turn;
    return to === '5m' ? shortened(turn, at, thread) : lengthened(turn, at, thread);
  };
}

function shortened(turn: Turn, at: number, { own, shared }: Thread): Turn {
  const { cacheRead, cacheWrite, cacheWrite1h } = turn.usage;
  // A merged turn hides the gaps within it.
  const isKept = alive(own, at, '5m') !== undefined || (turn.requests ?? 1) > 1;
  const prefix = alive(shared, at, '5m');
  // Until the prefix's size is known, it is whatever a thread's first request reads.
  const readsPrefixOnly = !own && prefix?.tokens === 0;
  const read = isKept || readsPrefixOnly ? cacheRead : Math.min(cacheRead, prefix?.tokens ?? 0);
  const written = cacheWrite + cacheWrite1h + cacheRead - read;
  return { ...turn, usage: { ...turn.usage, cacheRead: read, cacheWrite: written, cacheWrite1h: 0 } };
}

function lengthened(turn: Turn, at: number, { own, shared }: Thread): Turn {
  const { cacheRead, cacheWrite } = turn.usage;
  // Where an entry was alive for 5 minutes too, a miss had another cause, which a longer lifetime would not mend.
  const rescued = (entry: CacheEntry | undefined): number =>
    alive(entry, at, '5m') ? 0 : (alive(entry, at, '1h')?.tokens ?? 0);
  const readable = Math.max(cacheRead, turn.compacted ? 0 : rescued(own), rescued(shared));
  const read = Math.min(readable, cacheRead + cacheWrite);
  const written = cacheWrite + cacheRead - read;
  return { ...turn, usage: { ...turn.usage, cacheRead: read, cacheWrite: 0, cacheWrite1h: written } };
}
