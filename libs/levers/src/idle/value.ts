import { tokensIn } from '../tokens';

/** What to do in a pause. As a value: `warm=3,cap=60,compact=return,above=100k`, with either half alone, or `none`. */
export interface IdlePlan {
  /** Requests that keep the cache warm, in one pause and in the whole conversation. */
  keepAlives: number;
  cap: number;
  /** When to compact a context above `aboveTokens`: just before its cache expires, or on a return after it has. */
  compact?: 'expiry' | 'return';
  aboveTokens: number;
}

export const valuePattern =
  /^(?:warm=(\d{1,2}),cap=(\d{1,4})(?:,(?!$)|$))?(?:compact=(expiry|return),above=(\d{2,3}k))?(?<!^)$/;

export function parsePlan(value = ''): IdlePlan {
  const [, keepAlives = 0, cap = 0, compact, above] = valuePattern.exec(value) ?? [];
  return {
    keepAlives: Number(keepAlives),
    cap: Number(cap),
    compact: compact as IdlePlan['compact'],
    aboveTokens: tokensIn(above) ?? Infinity,
  };
}

/** A keep-alive, or a compaction before expiry, is sent when this share of the cache's lifetime has passed. */
export const dueShare = 0.9;
