import type { Usage } from '@economizer/contracts/trace';

/** From whatever keeps a conversation's clock, to the lever's live part. */
export interface IdleMessages {
  /** `dueShare` of the cache's lifetime has passed, after so many keep-alives in this pause. */
  due: { keepAlives: number; contextTokens: number; isBetweenTasks: boolean; isSubscription?: boolean };
  /** A keep-alive has been answered. One that failed has a usage of zeros. */
  keptAlive: { model: string; usage: Usage; at: number };
  /** A request has renewed the cache. That is remembered for a resume in another process. */
  cached: { expiresAt: number };
  /** A prompt has come after the cache expired. With `at`, that is yet to be checked against `cached`. */
  returned: { contextTokens: number; at?: number };
  /** A moment at which a plugin could have its agent compact. */
  context: { contextTokens: number; isColdReturn?: boolean };
  /** The compaction that was asked for did not take place. */
  notCompacted: object;
}

export interface IdleAnswer {
  /** Absent: do nothing until the next request. */
  action?: 'keep-alive' | 'compact';
  /** For the person, once the compaction is done. */
  notice?: string;
}

export const keepAlivePrompt = 'This request only keeps the prompt cache warm. Reply with one full stop.';
