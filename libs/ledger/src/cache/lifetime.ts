import type { Turn } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { isMainRequest } from '../computed/rewrites';
import { ratesOf } from '@economizer/pricing/prices';
import { promptSize } from '@economizer/pricing/usage';

const lifetimeMs: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };

/** Tokens that a request left in the cache. */
export interface Cached {
  at: number;
  tokens: number;
}

/** What earlier tasks left in the cache. With neither, a task starts cold. */
export interface Warmth {
  /** By the conversation's last request. */
  conversation?: Cached & { model: string };
  /** The prefix that conversations share, by the last request of any, and what that one's mask had taken from it. */
  shared?: Cached & { masked?: number };
}

/** The lifetime that a task's main thread was billed for, where its model has two and its requests have times. */
export function lifetimeOf(turns: readonly Turn[]): CacheLifetime | undefined {
  const main = turns.filter(isMainRequest);
  const writer = main.find(({ usage }) => usage.cacheWrite + usage.cacheWrite1h > 0);
  if (!writer || main.some(({ at }) => at === undefined)) return undefined;
  const rates = ratesOf(writer.model, 0);
  // A model too new for the price list is taken to have both.
  if (rates && rates.cacheWrite === rates.cacheWrite1h) return undefined;
  return main.some(({ usage }) => usage.cacheWrite1h > 0) ? '1h' : '5m';
}

/**
 * The turns as they would have been billed under a lifetime: the same array where that is the one they had, or theirs is
 * unknown. A subagent is changed only where it wrote for an hour, since agents otherwise give subagents 5 minutes.
 */
export function withLifetime(turns: readonly Turn[], lifetime: CacheLifetime, warmth: Warmth = {}): readonly Turn[] {
  if ((lifetimeOf(turns) ?? lifetime) === lifetime) return turns;
  const hourly = new Set(turns.filter(({ usage }) => usage.cacheWrite1h > 0).map(({ subagent }) => subagent));
  const threads = new Map<string, Cached>();
  if (warmth.conversation) threads.set(warmth.conversation.model, warmth.conversation);
  let { shared } = warmth;

  return turns.map((turn) => {
    const { at, subagent, model } = turn;
    if (at === undefined || promptSize(turn) === 0) return turn;
    if (subagent !== undefined && (lifetime === '1h' || !hourly.has(subagent))) return turn;
    const thread = subagent === undefined ? model : `${model}\n${subagent}`;
    const entries = { own: threads.get(thread), shared: subagent === undefined ? shared : undefined };
    threads.set(thread, { at, tokens: cachedTokens(turn) });
    if (shared && subagent === undefined) shared = { at, tokens: shared.tokens };
    return lifetime === '5m' ? shortened(turn, at, entries) : lengthened(turn, at, entries);
  });
}

export function cachedTokens({ usage, requests = 1 }: Turn): number {
  return Math.round((usage.cacheRead + usage.cacheWrite + usage.cacheWrite1h) / requests);
}

type Entries = Record<'own' | 'shared', Cached | undefined>;

/** Tasks overlap and arrive out of order, so an entry may be a little newer than the request. */
export function alive(entry: Cached | undefined, at: number, lifetime: CacheLifetime): Cached | undefined {
  return entry && Math.abs(at - entry.at) <= lifetimeMs[lifetime] ? entry : undefined;
}

function shortened(turn: Turn, at: number, { own, shared }: Entries): Turn {
  const { cacheRead, cacheWrite, cacheWrite1h } = turn.usage;
  // A merged turn hides the gaps within it.
  const kept = alive(own, at, '5m') !== undefined || (turn.requests ?? 1) > 1;
  const prefix = alive(shared, at, '5m');
  // Until the prefix's size is known, it is whatever a thread's first request reads.
  const first = !own && prefix?.tokens === 0;
  const read = kept || first ? cacheRead : Math.min(cacheRead, prefix?.tokens ?? 0);
  const written = cacheWrite + cacheWrite1h + cacheRead - read;
  return { ...turn, usage: { ...turn.usage, cacheRead: read, cacheWrite: written, cacheWrite1h: 0 } };
}

function lengthened(turn: Turn, at: number, { own, shared }: Entries): Turn {
  const { cacheRead, cacheWrite } = turn.usage;
  // Where an entry was alive for 5 minutes too, a miss had another cause, which a longer lifetime would not mend.
  const rescued = (entry: Cached | undefined): number =>
    alive(entry, at, '5m') ? 0 : (alive(entry, at, '1h')?.tokens ?? 0);
  const readable = Math.max(cacheRead, turn.compacted ? 0 : rescued(own), rescued(shared));
  const read = Math.min(readable, cacheRead + cacheWrite);
  return {
    ...turn,
    usage: { ...turn.usage, cacheRead: read, cacheWrite: 0, cacheWrite1h: cacheWrite + cacheRead - read },
  };
}
