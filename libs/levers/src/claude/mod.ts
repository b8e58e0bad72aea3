// How a lever takes part in Claude Code's mod. Files named `claude-mod.ts` run inside the agent, without Node.
import type { Outcome } from '../outcome';

/** One model request, as Claude Code is about to send it. */
export interface Step {
  /** Counts the requests of a turn from 0. */
  index: number;
  model: string;
  effort?: string | number;
  /** Undefined on the main thread. */
  agentId?: string;
}

/** A subagent that is about to start. */
export interface Spawn {
  subagentType: string;
  /** Set where the call names one. */
  model?: string;
  parentModel: string;
  parentAgentId?: string;
  provider: { plugin: string };
  fork: boolean;
  isTeammate?: boolean;
  workflow?: object;
  resume?: object;
}

export interface TokenCounts {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

export interface SessionUsage {
  context: {
    /** Undefined from a compaction until the next answer. */
    tokens?: number;
    breakdown?: { rawMaxTokens: number; autoCompactThreshold?: number; autocompactSource: string };
  };
  promptCache?: { ttl: '5m' | '1h'; expiresAt?: number };
  rateLimits: { kind: string }[];
}

/** What a lever can learn of the conversation, and do to it. */
export interface ModSession {
  /** Undefined where the lever is not in force, or no longer. */
  value(lever: string): string | undefined;
  /** Whether a launch flag has applied the lever, or an earlier process of this conversation. */
  isInForce(lever: string): boolean;
  /** Sends `LEVER.EVENT` to the host. The answer is empty where that is out of reach. */
  ask(event: string, message: object): Promise<object>;
  report<Event extends keyof Outcome>(lever: string, event: Event, message: Outcome[Event]): Promise<unknown>;
  usage(of?: { breakdown: 'summary' }): Promise<SessionUsage>;
  /** The model that the person sees as chosen. */
  model(): Promise<string>;
  /** The same, when the process started. */
  startModel: string;
  /** The model of a thread's newest request. */
  lastModel(agentId?: string): string | undefined;
  now(): Promise<number>;
  after(ms: number, work: () => Promise<void>): { cancel(): void };
  /** Sends a prompt after the main thread's last request, and keeps it out of the history. */
  complete(request: Partial<Step> & { prompt: string; maxTokens: number }): Promise<{ usage: TokenCounts }>;
  /** Only between turns, in a terminal. Tells whether it took place. */
  compact(instructions: string): Promise<boolean>;
  setVariable(name: string, value: string | undefined): Promise<unknown>;
  /** A line for the person, which stays on the screen and never reaches the model. */
  log(text: string): void;
  /** Likewise below the prompt, for as long as the lever is in force. */
  show(lever: string, text: string): void;
}

/** A lever's part in one conversation. */
export interface ModPart {
  /** A prompt is about to start a turn. */
  onPrompt?(prompt: { isCommand: boolean }): Promise<void>;
  /** The person has run a slash command. One without arguments opens a picker, whose result a mod is not told. */
  onCommand?(name: string, hasArguments: boolean): Promise<void>;
  onCommit?(): Promise<void>;
  /** Gives the request to send. */
  beforeStep?(step: Step): Promise<Step>;
  /** Where the request's model is our choice: the agent's own, to send it to again if it fails. */
  fallbackFor?(step: Step): string | undefined;
  /** `answeredBy` is undefined where the request failed. */
  afterStep?(sent: Step, answeredBy: string | undefined): Promise<void>;
  /** Gives the model to start a subagent on, if it chooses one. */
  modelFor?(spawn: Spawn): string | undefined;
  /** `spawn` is as the agent asked for it. */
  onSpawned?(spawn: Spawn, started: { agentId: string; model: string }): Promise<void>;
  /** Where the mod hears of them: the main thread begins or ends writing a summary. */
  onSummary?(isRunning: boolean): Promise<void>;
  onTurnEnd?(): Promise<void>;
  /** The process goes on with another conversation. */
  onLeave?(): Promise<void>;
}

/** A built-in type that names no model, in a call that names none. A definition of the person's own may name one. */
export function inheritsModel({ provider, model, subagentType, isTeammate, workflow, resume }: Spawn): boolean {
  const isPlain = provider.plugin === 'engine' && model === undefined && !isTeammate && !workflow && !resume;
  return isPlain && ['Explore', 'Plan', 'general-purpose'].includes(subagentType);
}
