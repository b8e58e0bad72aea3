import { sideThreads } from '@economizer/contracts/side-threads';
import { promptSize } from '@economizer/pricing/usage';
import type { LiveContext, LiveLever } from '../binding';
import { compactionNotice } from '../compaction-texts';
import type { IdleAnswer, IdleMessages } from './messages';
import { parsePlan } from './value';

interface Memory {
  keepAlives: number;
  /** A keep-alive did not read the cache, so no more are sent in this conversation. */
  hasMissed?: boolean;
  /** When the cache expires. */
  expiresAt?: number;
}

/** Decides what to do in a pause, for any agent, and traces what that costs. It answers `IdleMessages`. */
export class LiveIdle implements LiveLever {
  constructor(
    private readonly context: LiveContext<string>,
    /** Keep-alives would use up a subscription's allowance. */
    private readonly isMetered: boolean,
    private readonly mayCompact = context.agent.mode === 'interactive',
  ) {}

  answer(event: string, payload: object): Promise<IdleAnswer> {
    if (event === 'due') return Promise.resolve(this.due(payload as IdleMessages['due']));
    if (event === 'returned') return Promise.resolve(this.returned(payload as IdleMessages['returned']));
    if (event === 'context' && (payload as IdleMessages['context']).isColdReturn)
      return Promise.resolve(this.returned(payload as IdleMessages['context']));
    if (event === 'cached') this.remember({ expiresAt: (payload as IdleMessages['cached']).expiresAt });
    if (event === 'keptAlive') this.keptAlive(payload as IdleMessages['keptAlive']);
    if (event === 'notCompacted') this.context.expectIdleCompaction(false);
    return Promise.resolve({});
  }

  private get memory(): Memory {
    return (this.context.memory() as Memory | undefined) ?? { keepAlives: 0 };
  }

  private remember(changes: Partial<Memory>): void {
    this.context.remember({ ...this.memory, ...changes });
  }

  private returned(prompt: IdleMessages['returned']): IdleAnswer {
    const isCold = prompt.at === undefined || prompt.at >= (this.memory.expiresAt ?? Infinity);
    return isCold ? this.compactAt('return', prompt) : {};
  }

  private due(pause: IdleMessages['due']): IdleAnswer {
    const plan = parsePlan(this.context.value());
    const { keepAlives, hasMissed } = this.memory;
    // After a miss there may be no cache for a compaction to read either.
    if (hasMissed && pause.keepAlives > 0) return {};
    const isMetered = this.isMetered && !pause.isSubscription;
    if (isMetered && !hasMissed && pause.keepAlives < plan.keepAlives && keepAlives < plan.cap) {
      this.remember({ keepAlives: keepAlives + 1 });
      return { action: 'keep-alive' };
    }
    return pause.isBetweenTasks ? this.compactAt('expiry', pause) : {};
  }

  private keptAlive(request: IdleMessages['keptAlive']): void {
    const size = promptSize(request);
    if (size > 0) this.context.spentOn(sideThreads.keepAlive, request);
    // Even a miss can read the tools and the system prompt, which other conversations keep warm.
    if (size === 0 || request.usage.cacheRead < Math.floor(size / 2)) this.remember({ hasMissed: true });
  }

  private compactAt(moment: 'expiry' | 'return', { contextTokens }: IdleMessages['returned']): IdleAnswer {
    const { compact, aboveTokens } = parsePlan(this.context.value());
    if (compact !== moment || contextTokens <= aboveTokens || !this.mayCompact) return {};
    this.context.expectIdleCompaction(true);
    const why = moment === 'expiry' ? 'before its cache expired' : 'since its cache had expired';
    return { action: 'compact', notice: compactionNotice('idle', contextTokens, why) };
  }
}
