import type { Turn } from '@economizer/contracts/digest';
import { addUsage, freshClass, freshUsage, promptSize } from '@economizer/pricing/usage';
import { alive, billedLifetime, cacheBlockTokens, isMainRequest } from './cache';
import { type Rewrite, unchanged } from './rewrite';

// Subagents have tools and first messages of their own, so all of these leave them as they are.

/**
 * More tokens of tool definitions, or fewer where `tokens` is negative. Definitions lead the prompt, so a request that
 * read anything from the cache read them.
 */
export function withToolTokens(turns: readonly Turn[], tokens: number): Rewrite {
  if (tokens === 0) return unchanged;
  // A mask cannot take away more than the smallest prompt held.
  const change = turns.filter(isMainRequest).reduce((least, turn) => Math.max(least, -promptSize(turn)), tokens);
  return (turn) => (isMainRequest(turn) ? resized(turn, change, turn.usage.cacheRead > 0) : turn);
}

/**
 * More tokens of text in the conversation's first message, or fewer where `tokens` is negative. That text follows the
 * shared prefix, so it is paid in full by the first request and by each that lost the conversation's cache.
 */
export function withInjectedTokens(turns: readonly Turn[], tokens: number, openingTokens?: number): Rewrite {
  const first = turns.find(isMainRequest);
  if (tokens === 0 || !first) return unchanged;
  const opening = openingTokens ?? promptSize(first);
  return (turn, { isOpening }) => {
    if (!isMainRequest(turn)) return turn;
    const wasCached = !isOpening && turn.usage.cacheRead > Math.max(0, opening - cacheBlockTokens);
    return resized(turn, Math.max(tokens, -promptSize(turn)), wasCached);
  };
}

/** The conversation's first request finds no prefix in the cache. */
export const withColdPrefix: Rewrite = (turn, { isOpening }) => {
  if (!isOpening) return turn;
  const usage = { ...turn.usage, cacheRead: 0 };
  usage[freshClass(turn.usage)] += turn.usage.cacheRead;
  return { ...turn, usage };
};

/** The conversation's first request reads the prefix that it had to write, unless that had expired anyway. */
export function withWarmPrefix(turns: readonly Turn[]): Rewrite {
  return (turn, { isOpening, shared }) => {
    if (!isOpening || turn.at === undefined || turn.usage.cacheRead > 0) return turn;
    const cacheRead = Math.min(promptSize(turn), alive(shared, turn.at, billedLifetime(turns))?.tokens ?? 0);
    return { ...turn, usage: addUsage({ ...turn.usage, cacheRead }, freshUsage(turn.usage, cacheRead), -1) };
  };
}

function resized(turn: Turn, tokensPerRequest: number, wasCached: boolean): Turn {
  const usage = { ...turn.usage };
  const tokens = Math.round(tokensPerRequest * (turn.requests ?? 1));
  if (tokens > 0) {
    usage[wasCached ? 'cacheRead' : freshClass(usage)] += tokens;
  } else {
    const fresh = usage.input + usage.cacheWrite + usage.cacheWrite1h;
    const fromRead = wasCached ? Math.min(-tokens, usage.cacheRead) : Math.max(0, -tokens - fresh);
    addUsage(usage, freshUsage(usage, -tokens - fromRead), -1).cacheRead -= fromRead;
  }
  return { ...turn, usage };
}
