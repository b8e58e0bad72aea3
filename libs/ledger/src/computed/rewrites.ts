import type { Turn } from '@economizer/contracts/digest';
import { pricedCost, type Pricing, type Request } from '@economizer/pricing/prices';
import { addUsage, freshClass, freshUsage, promptSize } from '@economizer/pricing/usage';

// A computed saving is the price of a run's requests less that of the same requests, rewritten as they would have been.

/** Signed. An unpriced request adds nothing to either side, so the caller reports those apart. */
export function savedUsd(without: readonly Request[], withLever: readonly Request[], pricing?: Pricing): number {
  return without === withLever ? 0 : pricedCost(without, pricing) - pricedCost(withLever, pricing);
}

/** The most that sparing or stopping these turns could save: it assumes that nothing is done in their place. */
export function upperBoundUsd(spared: readonly Request[], pricing?: Pricing): number {
  return pricedCost(spared, pricing);
}

/**
 * The turns with more tokens of tool definitions, or fewer where `tokens` is negative. Definitions lead the prompt, so a
 * request that read anything from the cache read them. Subagents have tools of their own, and stay as they are.
 */
export function withToolTokens(turns: readonly Turn[], tokens: number): readonly Turn[] {
  if (tokens === 0) return turns;
  // A mask cannot take away more than the smallest prompt held.
  const change = turns.reduce(
    (least, turn) => (isMainRequest(turn) ? Math.max(least, -promptSize(turn)) : least),
    tokens,
  );
  return turns.map((turn) => (isMainRequest(turn) ? resized(turn, change, turn.usage.cacheRead > 0) : turn));
}

/** Caches hold whole blocks, so a read may end this far before the end of the last prompt. */
export const cacheBlockTokens = 128;

/**
 * The turns with more tokens of text in the conversation's first message, or fewer where `tokens` is negative. That text
 * follows the shared prefix, so it is paid in full by the first request and by each that lost the conversation's cache.
 * `opening` is the size of the conversation's first prompt, where an earlier task sent it.
 */
export function withInjectedTokens(turns: readonly Turn[], tokens: number, opening?: number): readonly Turn[] {
  if (tokens === 0) return turns;
  let first = opening;
  return turns.map((turn) => {
    if (!isMainRequest(turn)) return turn;
    const cached = first !== undefined && turn.usage.cacheRead > Math.max(0, first - cacheBlockTokens);
    first ??= promptSize(turn);
    return resized(turn, Math.max(tokens, -promptSize(turn)), cached);
  });
}

export function isMainRequest(turn: Turn): boolean {
  return turn.subagent === undefined && promptSize(turn) > 0;
}

function resized(turn: Turn, tokensPerRequest: number, cached: boolean): Turn {
  const usage = { ...turn.usage };
  const tokens = Math.round(tokensPerRequest * (turn.requests ?? 1));
  if (tokens > 0) {
    usage[cached ? 'cacheRead' : freshClass(usage)] += tokens;
  } else {
    const fresh = usage.input + usage.cacheWrite + usage.cacheWrite1h;
    const fromRead = cached ? Math.min(-tokens, usage.cacheRead) : Math.max(0, -tokens - fresh);
    addUsage(usage, freshUsage(usage, -tokens - fromRead), -1).cacheRead -= fromRead;
  }
  return { ...turn, usage };
}
