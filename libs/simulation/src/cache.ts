import type { Digest, Turn } from '@economizer/contracts/digest';
import type { CacheLifetime } from '@economizer/contracts/names';
import { promptSize } from '@economizer/pricing/usage';

export const lifetimeMs: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };

/** Caches hold whole blocks, so a read may end this far before the end of the last prompt. */
export const cacheBlockTokens = 128;

/** Tokens that a request left in the provider's prompt cache. */
export interface CacheEntry {
  at: number;
  tokens: number;
}

export function isMainRequest(turn: Turn): boolean {
  return turn.subagent === undefined && promptSize(turn) > 0;
}

export function cachedTokens({ usage, requests = 1 }: Turn): number {
  return Math.round((usage.cacheRead + usage.cacheWrite + usage.cacheWrite1h) / requests);
}

/** Tasks overlap and arrive out of order, so an entry may be a little newer than the request. */
export function alive(entry: CacheEntry | undefined, at: number, lifetime: CacheLifetime): CacheEntry | undefined {
  return entry && Math.abs(at - entry.at) <= lifetimeMs[lifetime] ? entry : undefined;
}

/** The lifetime that these turns' main thread paid for. */
export function billedLifetime(turns: readonly Turn[]): CacheLifetime {
  return turns.some((turn) => turn.usage.cacheWrite1h > 0 && isMainRequest(turn)) ? '1h' : '5m';
}

/** A size of 0 is unknown, and stays so. */
export function resizedEntry<Entry extends CacheEntry>(entry: Entry | undefined, tokens: number): Entry | undefined {
  return entry?.tokens ? { ...entry, tokens: Math.max(0, entry.tokens + tokens) } : entry;
}

/** OpenAI keeps an entry for 30 minutes, and sells no other lifetime. */
export const openAiLifetimeMs = 1_800_000;

export function recordedLifetimeMs({ agent, turns }: Digest): number {
  return agent === 'codex' ? openAiLifetimeMs : lifetimeMs[billedLifetime(turns)];
}
