import type { Digest, Turn } from '@economizer/contracts/digest';
import { type Cached, lifetimeOf, type Warmth, withLifetime } from '../cache/lifetime';
import { withInjectedTokens, withToolTokens } from './rewrites';

/** A task's turns as they would have been billed, with one more of our levers undone at each step. */
export interface Undone {
  withoutText: readonly Turn[];
  withoutMask: readonly Turn[];
  withoutAny: readonly Turn[];
}

export interface Circumstances {
  warmth: Warmth;
  /** The size of the conversation's first prompt, where an earlier task sent it. */
  opening?: number;
  /** What the mask removed from each request. */
  maskedTokens: number;
}

/** Undoes only what really reached the agent. Each step starts from the last, so that no dollar is credited twice. */
export function undoLevers(task: Digest, { warmth, opening, maskedTokens }: Circumstances): Undone {
  const { injectedTokens = 0, cacheLifetime } = task.assignment?.applied ?? {};
  const withoutText = withInjectedTokens(task.turns, -injectedTokens, opening);
  const withoutMask = withToolTokens(withoutText, maskedTokens);
  // The bill shows whether the agent obeyed the setting.
  if (!cacheLifetime || lifetimeOf(task.turns) !== cacheLifetime.set) {
    return { withoutText, withoutMask, withoutAny: withoutMask };
  }
  const withoutAny = withLifetime(withoutMask, cacheLifetime.otherwise, {
    conversation: grown(warmth.conversation, maskedTokens - injectedTokens),
    shared: grown(warmth.shared, maskedTokens),
  });
  return { withoutText, withoutMask, withoutAny };
}

function grown<Entry extends Cached>(entry: Entry | undefined, tokens: number): Entry | undefined {
  return entry?.tokens ? { ...entry, tokens: entry.tokens + tokens } : entry;
}
