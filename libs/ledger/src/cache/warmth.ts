import type { Digest } from '@economizer/contracts/digest';
import { isMainRequest } from '../computed/rewrites';
import { cachedTokens, type Warmth } from './lifetime';

/**
 * What is in the cache after a task. Keep `conversation` for the next task of the same conversation, and `shared` for
 * the next of the same repository, agent and mode.
 */
export function warmthAfter(before: Warmth, task: Digest): Warmth {
  const last = task.turns.findLast(isMainRequest);
  if (last?.at === undefined) return before;
  // Whatever a conversation's first request reads, another conversation wrote.
  const sharedRead = task.prompt === 0 ? task.turns.find(isMainRequest)?.usage.cacheRead : undefined;
  return {
    conversation: { at: last.at, tokens: cachedTokens(last), model: last.model },
    shared: { at: last.at, tokens: sharedRead ? sharedRead : (before.shared?.tokens ?? 0) },
  };
}
