import type { Turn } from '@economizer/contracts/digest';
import { promptSize } from '@economizer/pricing/usage';
import { type CacheEntry, cachedTokens, isMainRequest } from './cache';
import type { ConversationHistory } from './history';

/** The main thread or a subagent, at the moment when its next request is sent. */
export interface Thread {
  /** That request is the conversation's first. */
  isOpening: boolean;
  /** What the thread's own last request left in the cache. */
  own?: CacheEntry;
  /** The prefix that conversations share. Subagents have prefixes of their own, so they have none. */
  shared?: CacheEntry;
}

/** Gives a request as it would have been billed had one thing been different. It must not change the turn. */
export type Rewrite = (turn: Turn, thread: Thread) => Turn;

export const unchanged: Rewrite = (turn) => turn;

/** Plays the turns in order, each through every rewrite, so that each rewrite sees what the others did. */
export function rewriteTurns(
  turns: readonly Turn[],
  rewrites: readonly Rewrite[],
  start: ConversationHistory & { shared?: CacheEntry },
): readonly Turn[] {
  const entries = new Map<string, CacheEntry>(start.cached && [[start.cached.model, start.cached]]);
  const opening = start.openingTokens === undefined ? turns.find(isMainRequest) : undefined;
  let { shared } = start;
  return turns.map((recorded) => {
    if (promptSize(recorded) === 0) return recorded;
    const { at, subagent, model } = recorded;
    // A cache belongs to one model.
    const key = subagent === undefined ? model : `${model}\n${subagent}`;
    const thread = {
      isOpening: recorded === opening,
      own: entries.get(key),
      shared: subagent === undefined ? shared : undefined,
    };
    const turn = rewrites.reduce((each, rewrite) => rewrite(each, thread), recorded);
    if (at !== undefined) entries.set(key, { at, tokens: cachedTokens(turn) });
    if (at !== undefined && thread.shared) shared = { at, tokens: thread.shared.tokens };
    return turn;
  });
}
