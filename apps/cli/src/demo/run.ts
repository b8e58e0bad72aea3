import type { Plan } from '@economizer/adapter/policy/pin';
import type { CacheLifetime } from '@economizer/contracts/names';
import type { CallEvent, TraceEvent } from '@economizer/contracts/trace';
import { type Intervention, startWatch, watch } from '@economizer/loops/watcher';
import { stepOf } from '@economizer/traces/digest/step';

export interface Setup {
  model: string;
  /** Of the first request. */
  promptTokens: number;
  /** Of a usual turn. */
  outputTokens: number;
  /** Absent where the provider charges nothing for writing to its cache. */
  lifetime?: CacheLifetime;
  guard: Plan['guard'];
  startedAt: number;
}

export type Call = Omit<CallEvent, 'type' | 'at'>;

const charsPerToken = 4;

/** The trace of a synthetic task as it grows: a cached conversation, watched by the real loop guard. */
export class Run {
  readonly events: TraceEvent[] = [];
  at: number;
  /** The guard's last word to reach the agent. */
  told?: Intervention['action'];
  private turns = 0;
  private cached = 0;
  private fresh: number;
  private readonly watched = startWatch();

  constructor(
    private readonly setup: Setup,
    private readonly random: () => number,
  ) {
    this.at = setup.startedAt;
    this.fresh = setup.promptTokens;
  }

  /** One model request, and the call that it makes. */
  turn(call?: Call): void {
    if (this.told === 'stop') return;
    const { model, lifetime, outputTokens } = this.setup;
    const output = Math.round(outputTokens * (0.4 + 1.2 * this.random()) * (call?.kind === 'edit' ? 3 : 1));
    const freshIf = (kind?: CacheLifetime): number => (kind === lifetime ? this.fresh : 0);
    const usage = { input: freshIf(), cacheRead: this.cached, cacheWrite: freshIf('5m'), cacheWrite1h: freshIf('1h') };
    this.events.push({ type: 'request', at: this.pass(9_000), model, usage: { ...usage, output } });
    this.cached += this.fresh;
    this.fresh = output + Math.round((call?.outputChars ?? 0) / charsPerToken);
    if (call) this.make({ type: 'call', at: this.pass(call.kind === 'shell' ? 20_000 : 200), ...call });
    this.turns += 1;
  }

  private make(call: CallEvent): void {
    this.events.push(call);
    const { guard } = this.setup;
    const signal = guard && watch(this.watched, stepOf(call, this.turns), guard.rules);
    if (!signal || signal.action === 'ask') return;
    const { action, reason } = signal;
    this.events.push({ type: 'intervention', at: this.at, action, reason, applied: guard.acts });
    if (guard.acts) this.told = action;
  }

  private pass(aboutMs: number): number {
    return (this.at += Math.round(aboutMs * (0.3 + this.random())));
  }
}
