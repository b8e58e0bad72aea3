// Part of the mod: it runs inside the agent, without Node.
import type { ModPart, ModSession, Step } from '../claude/mod';
import { tokensIn } from '../tokens';
import type { CompactionWindow } from '../claude/window';
import { compactionNotice } from '../compaction-texts';
import { atSizeNotice } from './notice';

const name = 'compaction';

/** From this share of the served size on, a new prompt or a commit is a better moment than the middle of an edit. */
const earlyShare = 0.9;

export class CompactionPart implements ModPart {
  /** The agent's own size, as last reported. */
  private otherwise?: string;
  private isLimitDue = true;

  constructor(
    private readonly session: ModSession,
    private readonly window: CompactionWindow,
  ) {
    window.noticeAtLimit = atSizeNotice;
  }

  /** Claude Code settles its own size only at a request that it checks with no window of ours, so each turn has one. */
  async onPrompt(): Promise<void> {
    this.isLimitDue = true;
    await this.window.setLimit(undefined);
    await this.compactIfNear('before a new prompt');
  }

  onCommit(): Promise<void> {
    return this.compactIfNear('after a commit');
  }

  async afterStep({ agentId }: Step): Promise<void> {
    if (agentId !== undefined) return;
    if (this.size === undefined) await this.window.setLimit(undefined);
    else if (this.isLimitDue && this.window.wasUnset) await this.setLimit(this.size);
  }

  private get size(): number | undefined {
    return tokensIn(this.session.value(name));
  }

  private async setLimit(size: number): Promise<void> {
    const { session } = this;
    this.isLimitDue = false;
    const { tokens: own } = await this.window.readOwn();
    const otherwise = `${Math.round((own ?? 0) / 1_000)}k`;
    if (own === undefined && this.otherwise) await session.report(name, 'overridden', {});
    else if (own === undefined) await session.report(name, 'skipped', { reason: 'chosen-by-user' });
    else if (own <= size) await session.report(name, 'skipped', { reason: 'no-effect' });
    else if (otherwise !== this.otherwise) await session.report(name, 'applied', { otherwise });
    this.otherwise = otherwise;
    await this.window.setLimit(this.size);
  }

  private async compactIfNear(why: string): Promise<void> {
    const { size } = this;
    if (size === undefined) return;
    const { tokens = 0 } = (await this.session.usage()).context;
    if (tokens >= earlyShare * size) await this.window.compactNext(tokens, compactionNotice(name, tokens, why));
  }
}
