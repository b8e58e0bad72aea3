import type { PinnedPlan } from '@economizer/adapter/policy/pin';
import type { CacheLifetime } from '@economizer/contracts/names';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { CallEvent, RequestEvent, TraceEvent } from '@economizer/contracts/trace';
import { dueShare, type IdlePlan, parsePlan } from '@economizer/levers/idle/value';
import { tokensIn } from '@economizer/levers/tokens';
import { type Intervention, startWatch, watch } from '@economizer/loops/watcher';
import { lifetimeMs, openAiLifetimeMs } from '@economizer/simulation/cache';
import { expectedCosts } from '@economizer/simulation/compaction';
import { stepOf } from '@economizer/traces/digest/step';
import { Context } from './context';

export interface Setup {
  model: string;
  tier?: string;
  /** Of the first request. */
  promptTokens: number;
  /** Of a usual turn. */
  outputTokens: number;
  /** Absent where the provider charges nothing for writing to its cache. */
  lifetime?: CacheLifetime;
  /** The agent's own size. */
  compactsAt: number;
  values: PinnedPlan['values'];
  guard: PinnedPlan['guard'];
  startedAt: number;
}

export type Call = Omit<CallEvent, 'type' | 'at'>;

const charsPerToken = 4;

/** The trace of a synthetic task as it grows: a cached conversation, watched by the real loop guard. */
export class Run {
  readonly events: TraceEvent[] = [];
  at: number;
  /** The last intervention that reached the agent. */
  told?: Intervention['action'];
  private turns = 0;
  private keepAlives = 0;
  private isCold = false;
  private missCause?: string;
  private readonly context: Context;
  private readonly watched = startWatch();

  constructor(
    private readonly setup: Setup,
    private readonly random: () => number,
  ) {
    this.at = setup.startedAt;
    this.context = new Context(setup.promptTokens, setup.lifetime);
  }

  /** One model request, and the call that it makes. */
  turn(call?: Call): void {
    if (this.told === 'stop') return;
    const { outputTokens, compactsAt, values } = this.setup;
    if (this.context.size > (tokensIn(values.compaction) ?? compactsAt)) this.compact('auto');
    const output = Math.round(outputTokens * (0.4 + 1.2 * this.random()) * (call?.kind === 'edit' ? 3 : 1));
    this.request(output, { at: this.advanceClock(9_000), missCause: this.missCause });
    this.missCause = undefined;
    this.context.add(output + Math.round((call?.outputChars ?? 0) / charsPerToken));
    if (call) this.recordCall({ type: 'call', at: this.advanceClock(call.kind === 'shell' ? 20_000 : 200), ...call });
    this.turns += 1;
  }

  loseCache(statedCause?: string): void {
    this.context.expire();
    this.missCause = statedCause;
  }

  /** The person is away, and the lever `idle` does what its value says. */
  pause(lengthMs: number): void {
    const { lifetime } = this.setup;
    const idle = parsePlan(this.setup.values.idle);
    const keptMs = lifetime ? lifetimeMs[lifetime] : openAiLifetimeMs;
    const backAt = this.at + lengthMs;
    const isDue = (): boolean => this.at + dueShare * keptMs < backAt;
    for (let sent = 0; sent < idle.keepAlives && this.keepAlives < idle.cap && isDue(); sent++, this.keepAlives++)
      this.request(1, { at: (this.at += dueShare * keptMs), subagent: sideThreads.keepAlive });
    if (isDue()) this.compactIfPlanned('expiry');
    this.isCold = backAt - this.at > keptMs;
    if (this.isCold) this.context.expire();
    this.at = backAt;
  }

  /** The person writes again. */
  resume(): void {
    if (this.isCold) this.compactIfPlanned('return');
  }

  private compactIfPlanned(moment: IdlePlan['compact']): void {
    const { compact, aboveTokens } = parsePlan(this.setup.values.idle);
    if (compact === moment && this.context.size > aboveTokens) this.compact('idle');
  }

  private compact(trigger: 'auto' | 'idle'): void {
    const { summary, restart, regrowth } = expectedCosts;
    const tokensBefore = this.context.size;
    this.request(summary, { at: this.advanceClock(40_000), subagent: sideThreads.compaction });
    this.events.push({ type: 'compaction', at: this.at, trigger, tokensBefore });
    this.context.restart(restart + regrowth);
  }

  private request(output: number, more: Partial<RequestEvent>): void {
    const { model, tier } = this.setup;
    this.events.push({ type: 'request', model, tier, usage: this.context.send(output), ...more });
  }

  private recordCall(call: CallEvent): void {
    this.events.push(call);
    const { guard } = this.setup;
    const signal = guard && watch(this.watched, stepOf(call, this.turns), guard.rules);
    if (!signal || signal.action === 'ask') return;
    const { action, reason } = signal;
    this.events.push({ type: 'intervention', at: this.at, action, reason, applied: guard.acts });
    if (guard.acts) this.told = action;
  }

  private advanceClock(aboutMs: number): number {
    return (this.at += Math.round(aboutMs * (0.3 + this.random())));
  }
}
