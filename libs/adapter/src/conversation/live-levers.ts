import type { RequestEvent, TraceEvent } from '@economizer/contracts/trace';
import type { LiveContext, LiveLever } from '@economizer/levers/binding';
import type { Lever } from '@economizer/levers/lever';
import { leverNamed, levers, leversChoosing } from '@economizer/levers/registry';
import { type Fields, name } from '@economizer/traces/fields';
import type { LivePin } from '../policy/live-pin';
import { overrule, withdraw } from '../policy/switches';
import type { Setup } from './prepare';

/** The levers that take part in a running conversation, by answering its plugin's messages. */
export class LiveLevers {
  private readonly started = new Map<string, Promise<LiveLever> | undefined>();
  private readonly amending = new Set<LiveLever>();
  /** For the person: one for each compaction that a lever has caused. */
  readonly compactionNotices: string[] = [];
  /** When we asked for a compaction that the trace has yet to show. */
  private idleCompactionAt?: number;

  constructor(
    private readonly setup: Setup,
    private readonly livePin: LivePin,
    private readonly spentOn: LiveContext<string>['spentOn'],
  ) {}

  /** The values that are in force now, by lever. */
  get values(): Record<string, string> {
    return Object.fromEntries(this.setup.levers.usable(this.setup.pin.plan.values));
  }

  /** Those whose messages the plugin is to send. */
  get active(): string[] {
    return Object.keys({ ...this.values, ...this.setup.pin.memory });
  }

  get effortLevers(): string[] {
    return leversChoosing('effort', Object.keys(this.values));
  }

  /** Those that launch flags have put in force, where the conversation is the one that `run` launched. */
  get setAtLaunch(): string[] {
    const values = Object.entries(this.values);
    return values.filter(([lever, value]) => this.setup.levers.isSetAtLaunch(lever, value)).map(([lever]) => lever);
  }

  /** Those for which the agent's own value is known, and so was changed. */
  get lowered(): string[] {
    const applied = Object.entries(this.setup.pin.assignment?.applied.values ?? {});
    return applied.filter(([, { otherwise }]) => otherwise !== undefined).map(([lever]) => lever);
  }

  /** What a summary is to keep, where a lever may have caused it. */
  get summaryInstructions(): string | undefined {
    return this.inForce.map((lever) => lever.summaryInstructions).find(Boolean);
  }

  /** The variables that a plugin is to set, where no launch has. */
  get env(): Record<string, string> {
    return this.setup.levers.changesFor(this.setup.pin.plan.values).env;
  }

  /** Any lever takes the events `applied`, `skipped` and `overridden` (see `Outcome`). Its live part answers the rest. */
  async answer(lever: string, event: string, payload: Fields): Promise<object> {
    if (lever === 'compacting') return this.askCompacting(event, payload);
    if (!this.active.includes(lever)) return {};
    if (this.recordOutcome(lever, event, payload)) {
      this.livePin.save();
      return { values: this.values };
    }
    if (!this.started.has(lever)) this.started.set(lever, this.start(lever));
    const live = await this.started.get(lever);
    if (live?.amend) this.amending.add(live);
    return live?.answer(event, payload) ?? {};
  }

  amended(event: TraceEvent): TraceEvent {
    if (event.type !== 'request') return event;
    return [...this.amending].reduce((request, live) => live.amend?.(request) ?? request, event);
  }

  /** The plugin never ran, so the trace must not claim what it was to apply. */
  keepOnlyLaunched(): void {
    const { setAtLaunch } = this;
    for (const lever of Object.keys(this.values))
      if (!setAtLaunch.includes(lever)) this.recordOutcome(lever, 'skipped', {});
  }

  /** Sees each event on its way to the trace. A compaction gets its trigger here, since the agent does not know ours. */
  see(event: TraceEvent): TraceEvent {
    const askedAt = this.idleCompactionAt;
    if (event.type === 'request' && !event.subagent) this.noteOverridesIn(event);
    if (event.type !== 'compaction' || event.subagent) return event;
    const { trigger, tokensBefore = 0 } = event;
    const causes = trigger === 'auto' ? this.inForce : [];
    this.compactionNotices.push(...causes.flatMap((lever) => lever.compactionNotice?.(tokensBefore) ?? []));
    if (askedAt === undefined || (event.at ?? askedAt) < askedAt) return event;
    this.idleCompactionAt = undefined;
    return { ...event, trigger: 'idle' };
  }

  /** `compacting.EVENT` goes to each lever that can make the agent compact, until one asks for that with a notice. */
  private async askCompacting(event: string, payload: Fields): Promise<object> {
    for (const lever of levers.filter(({ summaryInstructions }) => summaryInstructions).reverse()) {
      const answer = await this.answer(lever.name, event, payload);
      if ('notice' in answer) return answer;
    }
    return {};
  }

  private get inForce(): Lever[] {
    return Object.keys(this.values).flatMap((lever) => leverNamed(lever) ?? []);
  }

  private noteOverridesIn(request: RequestEvent): void {
    const { pin, levers } = this.setup;
    if (levers.context.mode !== 'interactive') return;
    for (const [lever, value] of Object.entries(pin.plan.values)) {
      const isOverridden = levers.bindingOf(lever)?.isOverriddenIn?.(request, value) && lever in this.values;
      if (isOverridden) void this.answer(lever, 'overridden', {});
    }
  }

  private recordOutcome(lever: string, event: string, { otherwise, reason }: Fields): boolean {
    const { pin } = this.setup;
    if (event === 'overridden') overrule(pin, lever);
    else if (event === 'applied') {
      const applied = pin.assignment?.applied.values?.[lever];
      if (applied) applied.otherwise = name(otherwise);
    } else if (event === 'skipped') {
      const known = reason === 'chosen-by-user' || reason === 'no-effect' ? reason : 'unsupported';
      if (withdraw(pin, lever) && pin.assignment) (pin.assignment.skipped ??= {})[lever] = known;
    } else return false;
    return true;
  }

  private start(lever: string): Promise<LiveLever> | undefined {
    const { pin, levers } = this.setup;
    return levers.bindingOf(lever)?.start?.({
      agent: levers.context,
      value: () => pin.plan.values[lever],
      memory: () => pin.memory[lever],
      remember: (memory) => {
        pin.memory[lever] = memory;
        this.livePin.save();
      },
      report: (event, message) => void this.answer(lever, event, { ...message }),
      namedBy: this.setup.namedBy,
      spentOn: this.spentOn,
      expectIdleCompaction: (isExpected) => (this.idleCompactionAt = isExpected ? Date.now() : undefined),
    });
  }
}
