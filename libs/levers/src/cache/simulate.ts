import type { Turn } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { alive, billedLifetime, type CacheEntry, isMainRequest, lifetimeMs } from '@economizer/simulation/cache';
import { hasHistory, type Rewrite, type Thread, unchanged } from '@economizer/simulation/rewrite';
import type { SimulatedTask } from '@economizer/simulation/simulation';

const writesToCache = ({ usage }: Turn): boolean => usage.cacheWrite + usage.cacheWrite1h > 0;

/** A value is the main thread's lifetime, followed by `/1h` where subagents do not have the usual 5 minutes. */
export function lifetimesIn(value: string): Record<'main' | 'subagents', CacheLifetime> {
  const [main, subagents = '5m'] = value.split('/') as [CacheLifetime, CacheLifetime?];
  return { main, subagents };
}

const isSubagents = (turn: Turn): boolean => turn.subagent !== undefined && hasHistory(turn);

/** The lifetime that a task's main thread was billed for, where its model has two and its requests have times. */
export function billedValue({ task: { turns, assignment }, hasHourlyCache }: SimulatedTask): string | undefined {
  const main = turns.filter(isMainRequest);
  const writer = main.find(writesToCache);
  if (!writer || main.some(({ at }) => at === undefined)) return undefined;
  if (!hasHourlyCache(writer)) return undefined;
  const writes = turns.filter((turn) => isSubagents(turn) && writesToCache(turn));
  const isHourly =
    writes.length > 0
      ? writes.some(({ usage }) => usage.cacheWrite1h > 0)
      : assignment?.applied.values?.cache?.set.endsWith('/1h');
  return billedLifetime(turns) + (isHourly ? '/1h' : '');
}

export function simulate(
  { task: { turns } }: SimulatedTask,
  from: string | undefined,
  to: string | undefined,
): Rewrite | undefined {
  // What another lifetime would cost depends on the pauses between requests.
  if (turns.some((turn) => turn.at === undefined && writesToCache(turn))) return undefined;
  if (!from || !to) return unchanged;
  const [billed, wanted] = [lifetimesIn(from), lifetimesIn(to)];
  if (billed.main === wanted.main && (billed.subagents === wanted.subagents || !turns.some(isSubagents)))
    return unchanged;
  return (turn, thread) => {
    const kind = turn.subagent === undefined ? 'main' : 'subagents';
    if (turn.at === undefined || !hasHistory(turn) || billed[kind] === wanted[kind]) return turn;
    thread.lifetimeMs = lifetimeMs[wanted[kind]];
    return wanted[kind] === '5m' ? shortened(turn, turn.at, thread) : lengthened(turn, turn.at, thread);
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
