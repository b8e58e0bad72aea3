import type { Digest, Turn } from '@economizer/contracts/digest';
import { hasHourlyCache, type Pricing } from '@economizer/pricing/prices';
import { resizedEntry } from './cache';
import { type History, isColdByMask, type MaskUse } from './history';
import { withColdPrefix, withInjectedTokens, withToolTokens, withWarmPrefix } from './prompt-size';
import { type Rewrite, rewriteTurns, unchanged } from './rewrite';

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
}

/** How a lever that sets a value takes part in the simulation. An undefined value is the agent's own. */
export interface SimulatedLever<Value extends string = string> {
  name: string;
  /** The value that a task ran under, where its bill shows that. Without this, the adapter's word is taken. */
  billedValue?(recorded: SimulatedTask): Value | undefined;
  /** How the task's requests change when the value does. Undefined where the trace does not tell. */
  simulate?(recorded: SimulatedTask, from: Value | undefined, to: Value | undefined): Rewrite | undefined;
}

/** All that Economizer does to a conversation, or might do. */
export interface Scenario {
  injectedTokens: number;
  maskedTokens: number;
  /** The masks of earlier conversations. Without it, the task starts as warm as it did. */
  maskUse?: MaskUse;
  /** By lever. One that is absent stays as it was recorded. */
  values: Record<string, string | undefined>;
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
  private readonly recorded: SimulatedTask;

  /** The levers act on each request in the order given, after the added text and the mask. */
  constructor(
    given: RecordedTask,
    private readonly levers: readonly SimulatedLever[],
  ) {
    const recorded: SimulatedTask = (this.recorded = {
      ...given,
      hasHourlyCache: (turn) => hasHourlyCache(turn, given.pricing),
    });
    const { task, maskedTokens } = recorded;
    const { injectedTokens = 0, values = {} } = task.assignment?.applied ?? {};
    const valueOf = (lever: SimulatedLever): string | undefined =>
      lever.billedValue ? lever.billedValue(recorded) : values[lever.name]?.set;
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

  /** The task's requests in a scenario: the recorded array itself where nothing changes, undefined where a change is unknown. */
  run(change: Partial<Scenario>): readonly Turn[] | undefined {
    const scenario = { ...this.actual, values: {}, ...change };
    const rewrites = this.rewritesFor(scenario);
    if (Object.keys(scenario.values).some((lever) => !rewrites.get(lever))) return undefined;
    return this.play(
      [...rewrites.values()].filter((each) => each !== undefined),
      scenario,
    );
  }

  /** Changes one lever after another, each on top of the last, so that their parts add up to the whole difference. */
  stages(change: Partial<Scenario>): Stage[] {
    const target = { ...this.actual, ...change };
    const rewrites: Rewrite[] = [];
    let after: readonly Turn[] = this.recorded.task.turns;
    return Array.from(this.rewritesFor(target), ([lever, rewrite]) => {
      const before = after;
      if (rewrite && rewrite !== unchanged) {
        rewrites.push(rewrite);
        after = this.play(rewrites, target);
      }
      return { lever, before, after, isKnown: rewrite !== undefined };
    });
  }

  private rewritesFor(scenario: Scenario): Map<string, Rewrite | undefined> {
    const { recorded, actual } = this;
    const added = scenario.injectedTokens - actual.injectedTokens;
    const rewrites = new Map<string, Rewrite | undefined>([
      ['skills', withInjectedTokens(recorded.task.turns, added, recorded.history.openingTokens)],
      ['tools', this.withMask(scenario)],
    ]);
    for (const lever of this.levers) {
      const from = actual.values[lever.name];
      const to = lever.name in scenario.values ? scenario.values[lever.name] : from;
      if (lever.simulate) rewrites.set(lever.name, lever.simulate(recorded, from, to));
    }
    return rewrites;
  }

  private withMask({ maskedTokens, maskUse }: Scenario): Rewrite {
    const { task, history } = this.recorded;
    const resize = withToolTokens(task.turns, this.actual.maskedTokens - maskedTokens);
    const wasCold = isColdByMask(history.prefix?.maskUse ?? {}, task, this.actual.maskedTokens);
    if (!maskUse || isColdByMask(maskUse, task, maskedTokens) === wasCold) return resize;
    const start = wasCold ? withWarmPrefix(task.turns) : withColdPrefix;
    return (turn, thread) => start(resize(turn, thread), thread);
  }

  private play(rewrites: readonly Rewrite[], scenario: Scenario): readonly Turn[] {
    const { actual } = this;
    const { task, history } = this.recorded;
    if (rewrites.every((each) => each === unchanged)) return task.turns;
    const growth = scenario.injectedTokens - actual.injectedTokens + actual.maskedTokens - scenario.maskedTokens;
    return rewriteTurns(task.turns, rewrites, {
      openingTokens: history.openingTokens,
      cached: resizedEntry(history.cached, growth),
      shared: resizedEntry(history.prefix, -scenario.maskedTokens),
    });
  }
}
