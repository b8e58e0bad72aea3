import type { Recorded } from './events';
import type { ModelRequest } from './models';
import type { Mode } from './names';
import type { Audience } from './policy';
import type { Settings } from './settings';

export type LearnerName = 'skill-proposer' | 'detector-evaluator' | 'tool-stats' | 'loop-judge' | 'ledger';

/** The types that one learner works with. All are plain JSON. */
export interface LearnerShapes {
  /** Everything it remembers of a repository. It must not grow with history. */
  state: unknown;
  /** What it publishes: held in the api's memory for every repository, so keep it small. */
  section: unknown;
  /** A value that it passes to the learner that follows it, or receives from the one that it follows. */
  handed?: unknown;
  /** Data that grows with history is kept in pages, outside the state. An entry is one addition to a page. */
  page?: unknown;
  entry?: unknown;
  /** What all repositories together have shown: the starting point for a new one. */
  prior?: unknown;
}

/**
 * What a learner remembers by key, outside its state: of each conversation, for instance. Values are plain JSON. One
 * that is changed in place must be `set` again.
 */
export interface Records {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

/** What a learner may look at to name the records that an event needs. */
export interface NeedsContext<Shapes extends LearnerShapes> {
  state: Shapes['state'];
  received: readonly Shapes['handed'][];
  /** Gives undefined for a record that is not loaded yet. The learner is then asked again, once it is. */
  records: Pick<Records, 'get'>;
}

/** What a rule is given with each event. */
export interface EvolveContext<Shapes extends LearnerShapes> {
  /** The settings that the stream adopted last. */
  settings: Settings;
  /** The event is imported history older than the newest live task. */
  late: boolean;
  /** What the learner that this one follows handed on at this event. */
  received: readonly Shapes['handed'][];
  /** Only those that `needs` named for this event. */
  records: Records;
  /** Passes a value to the learner that follows this one. */
  hand(value: Shapes['handed']): void;
  /** Adds to a page, exactly once however often the event is read. */
  write(page: string, entry: Shapes['entry']): void;
  /** Gives the reason for a change of policy, in a sentence for the policy's history. */
  explain(reason: string): void;
}

/** The rules of one service. The same stream always gives the same state, pages and section. */
export interface Learner<Shapes extends LearnerShapes = LearnerShapes> {
  name: LearnerName;
  /** Raise it when rules or shapes change: every repository is then learned again from its stream. */
  version: number;
  /** This learner reads each event only after that one has, in that version. */
  follows?: Pick<Learner, 'name' | 'version'>;
  /** Whether it is given the tasks made from telemetry, which hold only usage and sizes. */
  readsTelemetry?: boolean;
  /** `revision` is the event under which the stream is being read again, if it is: see `isOutdatedBy`. */
  initial(revision?: Recorded): Shapes['state'];
  /**
   * Whether this event changes what earlier ones meant, as a price does that is given later. The stream is then read
   * again from its start, under the newest event that has this one's key.
   */
  isOutdatedBy?(state: Shapes['state'], recorded: Recorded): boolean;
  /** The keys of the records that `evolve` may get or set at this event. They are loaded for many events at once. */
  needs?(recorded: Recorded, context: NeedsContext<Shapes>): string[];
  /** Changes `state` in place, and never the event. */
  evolve(state: Shapes['state'], recorded: Recorded, context: EvolveContext<Shapes>): void;
  section(state: Shapes['state'], settings: Settings): Shapes['section'];
  /** The model requests that have no `model-answered` event yet. */
  requests?(state: Shapes['state']): ModelRequest[];
  /** Adds an entry to a page, which it may change in place. A learner that calls `write` needs it. */
  fold?(page: Shapes['page'] | undefined, entry: Shapes['entry']): Shapes['page'];
  /** Pools all repositories' sections into a prior for each group, such as a `priorGroup`. `repos` has their names. */
  priors?(sections: readonly Shapes['section'][], repos: readonly string[]): [group: string, prior: Shapes['prior']][];
}

/** What a lever is given, beside its section, to decide its part of a policy. */
export interface Serving<Prior = unknown> {
  audience: Audience;
  /** Today's settings for the repository and mode. */
  settings: Settings;
  /** Today's prior for the audience's group. */
  prior: Prior | undefined;
  /** Whether the controller has a model of its own. */
  modelAvailable: boolean;
}

export function priorGroup({ agent, mode }: { agent: string; mode: Mode }): string {
  return `${mode}/${agent}`;
}
