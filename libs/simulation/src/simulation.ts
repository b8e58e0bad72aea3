import type { Digest, Turn } from '@economizer/contracts/digest';
import { hasHourlyCache, type Pricing } from '@economizer/pricing/prices';
import { recordedLifetimeMs, resizedEntry } from './cache';
import { type CompactionCosts, compactionCosts } from './compaction';
import { type History, isColdByMask, type MaskUse } from './history';
import { withColdPrefix, withInjectedTokens, withToolTokens, withWarmPrefix } from './prompt-size';
import { type Carry, type Rewrite, rewriteTurns, unchanged } from './rewrite';

/** One recorded task, with what came before it. */
export interface RecordedTask {
  task: Digest;
  history: History;
  /** What its mask removed from each request. */
  maskedTokens: number;
  pricing: Pricing;
}

/** What a lever is given of a task. Prices come by way of this, so that a lever need not load the price list. */
export interface SimulatedTask extends RecordedTask {
  hasHourlyCache: (request: Turn) => boolean;
  /** In some scenario an earlier task has left the context larger than it was recorded. */
  mayStartLarger: boolean;
}

/** What a simulation takes for granted about what an agent does next. */
export interface Assumptions {
  isPessimistic: boolean;
  compaction: CompactionCosts;
}

/** How a lever that sets a value takes part in the simulation. An undefined value is the agent's own. */
export interface SimulatedLever<Value extends string = string> {
  name: string;
  /** The value that a task ran under, where its bill shows that. Without this, the adapter's word is taken. */
  billedValue?(recorded: SimulatedTask): Value | undefined;
  /** How the task's requests change when the value does. Undefined where the trace does not tell. */
  simulate?: (
    recorded: SimulatedTask,
    from: Value | undefined,
    to: Value | undefined,
    assumed: Assumptions,
  ) => Rewrite | undefined;
}

/** All that Economizer does to a conversation, or might do. */
export interface Scenario {
  injectedTokens: number;
  maskedTokens: number;
  /** The masks of earlier conversations. Without it, the task starts as warm as it did. */
  maskUse?: MaskUse;
  /** By lever. One that is absent stays as it was recorded. */
  values: Record<string, string | undefined>;
  isPessimistic?: boolean;
}

/** A task's requests before and after one more lever has changed. */
export interface Stage {
  /** `skills` stands for all text that we add. */
  lever: string;
  before: readonly Turn[];
  after: readonly Turn[];
  isKnown: boolean;
}

/** The one simulation behind learning, the ledger's credit and replay. */
export class Simulation {
  /** The scenario that the task really ran under. */
  readonly actual: Scenario;
  readonly recorded: SimulatedTask;
  private readonly expected: Assumptions;
  private readonly pessimistic: Assumptions;
  /** What the scenarios that were played leave for the conversation's next task. */
  readonly carried: Record<string, Carry | undefined>;

  /** The levers act on each request in the order given, after the added text and the mask. */
  constructor(
    given: RecordedTask,
    private readonly levers: readonly SimulatedLever[],
  ) {
    const recorded: SimulatedTask = (this.recorded = {
      ...given,
      hasHourlyCache: (turn) => hasHourlyCache(turn, given.pricing),
      mayStartLarger: Object.values(given.history.carried ?? {}).some((carry) => (carry?.offset ?? 0) > 0),
    });
    const { task, maskedTokens } = recorded;
    const { injectedTokens = 0, values = {} } = task.assignment?.applied ?? {};
    const valueOf = (lever: SimulatedLever): string | undefined =>
      lever.billedValue ? lever.billedValue(recorded) : values[lever.name]?.set;
    this.carried = { ...recorded.history.carried };
    const assuming = (isPessimistic: boolean): Assumptions => ({
      isPessimistic,
      compaction: compactionCosts(recorded.history.compactions, isPessimistic),
    });
    [this.expected, this.pessimistic] = [assuming(false), assuming(true)];
    this.actual = {
      injectedTokens,
      maskedTokens,
      values: Object.fromEntries(levers.map((lever) => [lever.name, valueOf(lever)])),
    };
  }

  /** The task without Economizer. A value counts as ours only where the task really ran under it. */
  get withoutLevers(): Scenario {
    const applied = Object.entries(this.recorded.task.assignment?.applied.values ?? {});
    const ours = applied.filter(([lever, { set }]) => this.actual.values[lever] === set);
    const values = Object.fromEntries(ours.map(([lever, { otherwise }]) => [lever, otherwise]));
    return { injectedTokens: 0, maskedTokens: 0, maskUse: {}, values };
  }

  /**
   * The task's requests in a scenario: the recorded array itself where nothing changes, undefined where a change is
   * unknown. A scenario goes on from where the one of the same name left the conversation's last task.
   */
  run(name: string, change: Partial<Scenario>): readonly Turn[] | undefined {
    const scenario = { ...this.actual, values: {}, ...change };
    const rewrites = this.rewritesFor(
      scenario,
      this.levers.filter((lever) => lever.name in scenario.values),
    );
    if ([...rewrites.values()].includes(undefined)) return undefined;
    const key = keyOf(name, scenario);
    const { turns, carry } = this.play([...rewrites.values()], scenario, this.recorded.history.carried?.[key] ?? {});
    this.keep(key, carry, {});
    return turns;
  }

  /** Changes one lever after another, each on top of the last, so that their parts add up to the whole difference. */
  stages(name: string, change: Partial<Scenario>): Stage[] {
    const scenario = { ...this.actual, values: {}, ...change };
    let last: Played & { start: Carry } = { turns: this.recorded.task.turns, carry: {}, start: {} };
    return Array.from(this.rewritesFor(scenario), ([lever, rewrite], index) => {
      const before = last;
      const key = keyOf(`${name}:${lever}`, scenario);
      const start = this.recorded.history.carried?.[key] ?? before.start;
      if ((rewrite ?? unchanged) !== unchanged || start !== before.start) {
        // A rewrite may keep state, so each play has new ones.
        last = { ...this.play([...this.rewritesFor(scenario).values()].slice(0, index + 1), scenario, start), start };
      }
      this.keep(key, last.carry, before.carry);
      return { lever, before: before.turns, after: last.turns, isKnown: rewrite !== undefined };
    });
  }

  private keep(key: string, carry: Carry, implied: Carry): void {
    const isImplied =
      carry === implied ||
      Object.keys({ ...carry, ...implied }).every((name) => (carry[name] ?? 0) === (implied[name] ?? 0));
    if (!isImplied || this.carried[key]) this.carried[key] = isImplied ? undefined : carry;
  }

  private rewritesFor(scenario: Scenario, levers = this.levers): Map<string, Rewrite | undefined> {
    const { recorded, actual } = this;
    const assumed = scenario.isPessimistic ? this.pessimistic : this.expected;
    const added = scenario.injectedTokens - actual.injectedTokens;
    const rewrites = new Map<string, Rewrite | undefined>([
      ['skills', withInjectedTokens(recorded.task.turns, added, recorded.history.openingTokens)],
      ['tools', this.withMask(scenario)],
    ]);
    for (const { name, simulate } of levers) {
      if (!simulate) continue;
      const from = actual.values[name];
      rewrites.set(name, simulate(recorded, from, name in scenario.values ? scenario.values[name] : from, assumed));
    }
    return rewrites;
  }

  private withMask({ maskedTokens, maskUse }: Scenario): Rewrite {
    const { task, history } = this.recorded;
    const resize = withToolTokens(task.turns, this.actual.maskedTokens - maskedTokens);
    if (!maskUse) return resize;
    const wasCold = isColdByMask(history.prefix?.maskUse ?? {}, task, this.actual.maskedTokens);
    if (isColdByMask(maskUse, task, maskedTokens) === wasCold) return resize;
    const start = wasCold ? withWarmPrefix(task.turns) : withColdPrefix;
    return (turn, thread) => start(resize(turn, thread) ?? turn, thread);
  }

  private play(given: readonly (Rewrite | undefined)[], scenario: Scenario, start: Carry): Played {
    const { actual } = this;
    const { task, history } = this.recorded;
    const rewrites = given.filter((each) => each !== undefined).filter((each) => each !== unchanged);
    if (rewrites.length === 0 && !start.offset) return { turns: task.turns, carry: start };
    const growth = scenario.injectedTokens - actual.injectedTokens + actual.maskedTokens - scenario.maskedTokens;
    const carry = { ...start };
    const turns = rewriteTurns(task.turns, rewrites, {
      openingTokens: history.openingTokens,
      cached: resizedEntry(history.cached, growth + (start.offset ?? 0)),
      recordedSize: history.size,
      shared: resizedEntry(history.prefix, -scenario.maskedTokens),
      lifetimeMs: recordedLifetimeMs(task),
      carry,
    });
    return { turns, carry };
  }
}

interface Played {
  turns: readonly Turn[];
  carry: Carry;
}

const keyOf = (name: string, { isPessimistic }: Scenario): string => (isPessimistic ? `${name}, at worst` : name);
