import type { Digest, Turn } from '@economizer/contracts/digest';
import { alive, type Cached, lifetimeOf, type Warmth, withLifetime } from '../cache/lifetime';
import { grown } from '../cache/warmth';
import { addUsage, freshUsage, promptSize } from '@economizer/pricing/usage';
import { isMainRequest, withInjectedTokens, withToolTokens } from './rewrites';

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
  const maskedBefore = warmth.shared?.masked ?? 0;
  const shared = grown(warmth.shared, maskedBefore);
  const unmasked = withToolTokens(withoutText, maskedTokens);
  const withoutMask = maskedBefore === maskedTokens ? unmasked : withPrefixRead(unmasked, shared);
  // The bill shows whether the agent obeyed the setting.
  if (!cacheLifetime || lifetimeOf(task.turns) !== cacheLifetime.set) {
    return { withoutText, withoutMask, withoutAny: withoutMask };
  }
  const withoutAny = withLifetime(withoutMask, cacheLifetime.otherwise, {
    conversation: grown(warmth.conversation, maskedTokens - injectedTokens),
    shared,
  });
  return { withoutText, withoutMask, withoutAny };
}

/** A conversation whose mask differs from the last one's starts cold, where without any mask it would have read. */
function withPrefixRead(turns: readonly Turn[], prefix: Cached | undefined): readonly Turn[] {
  const index = turns.findIndex(isMainRequest);
  const first = turns[index];
  if (first?.at === undefined || first.usage.cacheRead > 0) return turns;
  const cacheRead = Math.min(promptSize(first), alive(prefix, first.at, lifetimeOf(turns) ?? '5m')?.tokens ?? 0);
  const usage = addUsage({ ...first.usage, cacheRead }, freshUsage(first.usage, cacheRead), -1);
  return turns.with(index, { ...first, usage });
}
