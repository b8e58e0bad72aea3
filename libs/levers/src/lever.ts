import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import type { LeverMode, Preset, Settings } from '@economizer/contracts/settings';
import type { SimulatedLever, SimulatedTask } from '@economizer/simulation/simulation';
import type { AgentBinding } from './binding';
import type { NumberSetting } from './setting';

/** What people are told of a lever, and how it is rolled out. Skills, tools and loops have this much too. */
export interface LeverInfo {
  /** As settings, commands, policies and traces name it. */
  name: string;
  title: string;
  summary: string;
  /** What it may cost besides money, in a few words. */
  risk: string;
  /** Its mode where no admin has set one. `lean` follows `default` where it is not named, and any other is off. */
  modes: Partial<Record<Preset, LeverMode>>;
  /** Served unless a trial or the setting `NAME.value` gives another. Without it, the value is learned. */
  defaultValue?: string;
  /** The values that it takes, as a list or a pattern with its description. With neither it takes none. */
  accepts?: readonly string[] | { pattern: RegExp; description: string };
  /** What a repository tries next where `value` did harm in a trial. Without it, the lever is withdrawn there. */
  gentler?(value: string): string | undefined;
}

/** How the cheapest value is learned: every task is simulated under each candidate. */
export interface Learning<Value extends string> {
  /** Savings are stated against the first. */
  candidates: readonly Value[];
  /** The share of older evidence that is left after each task. */
  decay: number;
  /** No value is chosen on fewer tasks. */
  minTasks: number;
  /** The most tasks that the organisation's experience counts as. */
  priorTasks: number;
  /** Served until then. */
  start?: Value;
  /** Levers that are held at their learned values while the candidates are compared. */
  onTopOf?: readonly string[];
  /** An earlier lever in the registry whose best value depends on this one's. Every pair is compared. */
  jointWith?: { lever: string; candidates: readonly string[] };
}

/** How a value is learned that follows from what tasks use. The state is plain data, for one repository, agent and mode. */
export interface LearningFromUse<State = unknown> {
  /** Gives the state after one more task. It is undefined while there is nothing to keep. */
  observe(before: State | undefined, task: Digest): State | undefined;
  value(state: State, settings: Settings): string | undefined;
}

/**
 * A way to save by setting a value on the agent. A value is a short text, since it is typed into commands, stored in
 * traces and compared. `economizer run` loads every lever before the agent starts, so a lever imports no package.
 */
export interface Lever<Value extends string = string> extends LeverInfo, SimulatedLever<Value> {
  settings?: readonly NumberSetting[];
  learning?: (settings: Settings, mode: Mode) => Learning<Value>;
  fromUse?: LearningFromUse;
  /** Its simulation rests on assumptions about what the agent does next, so it has a pessimistic case too. */
  isEstimated?: boolean;
  /** Where a trace shows that the adapter would have left the lever alone: why, and what the user can do. */
  advice?: (recorded: SimulatedTask) => string | undefined;
  /**
   * For a lever that leaves a conversation alone up to some point: the index in `turns` of the first request that it
   * can change, or -1. A trial compares cost from there on, so the point must be the same with the lever and without.
   */
  trigger?(task: Digest, value: Value): number;
  /** What it may choose for the main thread. */
  chooses?: readonly ('model' | 'effort')[];
  /** The plan offers a trial of it, since no simulation can show its saving. */
  isOfferedAsTrial?: boolean;
  /** A value in words. Without it, the value is shown as it is. */
  describe?(value: Value): string;
  /** Text that the model is given with the skills. */
  instruction?(value: Value): string;
  /** What a summary is to keep, for a lever that makes the agent compact. */
  summaryInstructions?: string;
  /** For the person, about a compaction that the agent began by itself while the lever was in force. */
  compactionNotice?: (contextTokens: number) => string;
  /** By agent. `*` serves the agents that have no entry. */
  agents: Record<string, AgentBinding<Value> | undefined>;
}

/** Stands for the learned value in a setting or a trial. */
export const learned = 'learned';

/** The candidate that leaves the agent alone. It is never served. */
export const none = 'none';

export function presetMode({ modes }: LeverInfo, preset: Preset): LeverMode {
  return modes[preset] ?? (preset === 'lean' ? modes.default : undefined) ?? 'off';
}

export function acceptsValue({ accepts = [], defaultValue = learned }: LeverInfo, value: string): boolean {
  return value === defaultValue || ('pattern' in accepts ? accepts.pattern.test(value) : accepts.includes(value));
}

/** Undefined where it takes more values than can be listed. */
export function choicesOf({ accepts = [], defaultValue }: LeverInfo): string[] | undefined {
  return 'pattern' in accepts ? undefined : [...(defaultValue ? [] : [learned]), ...accepts];
}

export function describeAccepted(lever: LeverInfo): string {
  const { accepts = [], defaultValue } = lever;
  if ('pattern' in accepts) return defaultValue ? accepts.description : `${learned}, or ${accepts.description}`;
  return `one of ${choicesOf(lever)?.join(', ') ?? ''}`;
}
