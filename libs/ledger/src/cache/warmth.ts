import type { Digest } from '@economizer/contracts/digest';
import { isMainRequest } from '../computed/rewrites';
import { type Cached, cachedTokens, type Warmth } from './lifetime';

/**
 * What is in the cache after a task. Keep `conversation` for the next task of the same conversation, and `shared` for
 * the next of the same repository, agent and mode.
 */
export function warmthAfter(before: Warmth, task: Digest, masked = 0): Warmth {
  const last = task.turns.findLast(isMainRequest);
  if (last?.at === undefined) return before;
  // Whatever a conversation's first request reads, another conversation wrote.
  const sharedRead = task.prompt === 0 ? task.turns.find(isMainRequest)?.usage.cacheRead : undefined;
  const resized = grown(before.shared, (before.shared?.masked ?? 0) - masked)?.tokens ?? 0;
  return {
    conversation: { at: last.at, tokens: cachedTokens(last), model: last.model },
    shared: { at: last.at, tokens: sharedRead ? sharedRead : resized, masked },
  };
}

/** A size of 0 is unknown, and stays so. */
export function grown<Entry extends Cached>(entry: Entry | undefined, tokens: number): Entry | undefined {
  return entry?.tokens ? { ...entry, tokens: Math.max(0, entry.tokens + tokens) } : entry;
}
