// Part of the mod: it runs inside the agent, without Node.
import type { ModPart, ModSession, Step } from './mod';
import { windowVariable } from './settings';

/** Claude Code's own limit. */
export interface OwnLimit {
  /** The context size at which it compacts. Undefined where a person or an administrator has decided that. */
  tokens?: number;
  /** How far that is below the window. */
  reserve: number;
}

/** A lowered limit stays this near the context's size, since running subagents follow it too. */
const loweredShare = 0.9;

/**
 * The one writer of Claude Code's compaction window. A mod cannot compact within a turn, so it lowers the window until
 * the next request. Under the guard it hears of no compaction, so it tells one by the context's size being unknown.
 */
export class CompactionWindow implements ModPart {
  /** Whether the agent checked the main thread's newest request against its own size. */
  wasUnset = false;
  /** What the person is told when the agent compacts at the limit that was set. */
  noticeAtLimit?: (contextTokens: number) => string;
  private own: OwnLimit = { reserve: 0 };
  private limit?: number;
  private lowered?: { limit: number; notice: string; onMissed?: () => Promise<unknown> };
  private variable?: string;
  private contextTokens?: number;

  constructor(private readonly session: ModSession) {}

  /** It can change with the model and the settings. */
  async readOwn(): Promise<OwnLimit> {
    await this.put(undefined);
    const { breakdown } = (await this.session.usage({ breakdown: 'summary' })).context;
    const { rawMaxTokens = 0, autoCompactThreshold: tokens, autocompactSource = '' } = breakdown ?? {};
    const isChosen = ['env', 'settings'].includes(autocompactSource);
    this.own = { tokens: isChosen ? undefined : tokens, reserve: rawMaxTokens - (tokens ?? 0) };
    await this.update();
    return this.own;
  }

  /** Undefined leaves it to the agent. */
  async setLimit(tokens: number | undefined): Promise<void> {
    this.limit = tokens;
    await this.update();
  }

  /** Has the agent compact before its next request, unless someone has chosen when it does. */
  async compactNext(contextTokens: number, notice: string, onMissed?: () => Promise<unknown>): Promise<void> {
    this.lowered = { limit: Math.floor(loweredShare * contextTokens), notice, onMissed };
    await this.readOwn();
  }

  async onPrompt(): Promise<void> {
    await this.restore();
    await this.measure();
  }

  async beforeStep(step: Step): Promise<Step> {
    if (step.agentId !== undefined) return step;
    this.wasUnset = this.variable === undefined;
    if (this.wasUnset && !this.lowered) return step;
    const before = this.contextTokens;
    await this.measure();
    if (before !== undefined && this.contextTokens === undefined) {
      const notice = this.lowered?.notice ?? this.noticeAtLimit?.(before);
      if (notice) this.session.log(notice);
      this.lowered = undefined;
    }
    await this.restore();
    return step;
  }

  async afterStep({ agentId }: Step): Promise<void> {
    if (agentId === undefined) await this.measure();
  }

  onTurnEnd(): Promise<void> {
    return this.restore();
  }

  onLeave(): Promise<void> {
    return this.put(undefined);
  }

  private async measure(): Promise<void> {
    this.contextTokens = (await this.session.usage()).context.tokens;
  }

  private async restore(): Promise<void> {
    const { lowered } = this;
    this.lowered = undefined;
    await this.update();
    await lowered?.onMissed?.();
  }

  private update(): Promise<void> {
    const limit = Math.min(this.limit ?? Infinity, this.lowered?.limit ?? Infinity);
    return this.put(limit < (this.own.tokens ?? 0) ? String(limit + this.own.reserve) : undefined);
  }

  private async put(value: string | undefined): Promise<void> {
    if (value === this.variable) return;
    await this.session.setVariable(windowVariable, value);
    this.variable = value;
  }
}
