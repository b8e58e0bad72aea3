import type { Mode } from '@economizer/contracts/names';
import type { Assignment, RequestEvent } from '@economizer/contracts/trace';
import type { Outcome } from './outcome';

export type Skipped = NonNullable<Assignment['skipped']>[string];

/** What an adapter knows when a conversation starts. */
export interface AgentContext {
  mode: Mode;
  /** Whether we start the agent, and so can add flags. */
  canAddFlags: boolean;
  /** Whether we can give the model text, by a hook or a flag. */
  canInstruct: boolean;
  /** Whether our plugin runs inside the agent. */
  hasPlugin: boolean;
  /** Whether that plugin may rewrite the text that the agent adds to a prompt. */
  canRewritePrompt?: boolean;
  /** Whether a hook of ours can hold a request back, and would notice a person who writes meanwhile. */
  canHoldRequests?: boolean;
  /** Whether a server of the agent's holds the conversation, and compacts or samples it when asked. */
  hasServer?: boolean;
  /** Whether `run` could go on with this task in the same conversation, once the agent has exited. */
  canRetry?: boolean;
  /** Likewise in a terminal, where it does so only if the first request is refused. */
  canRestart?: boolean;
  /** Whether the conversation began in an earlier process. */
  isResumed?: boolean;
  /** Whether `run --verify` will check the result. */
  isVerified?: boolean;
  /** The models for which a provider has lately refused what a lever asked of it, on this machine. */
  refusals?: { has(lever: string, model: string): boolean; add(lever: string, model: string): void };
  /** Whether requests are paid by the token. Undefined where that is not known yet. */
  isMetered?: boolean;
  /** The model that the conversation starts on, where that is known. */
  model?: string;
  /** For `apply`: whether one of the conversation's levers may choose its model. */
  isModelLowered?: boolean;
  /** All that the person and their administrator have set: `--flag`, `VARIABLE`, and `path.in.a.settings.file`. */
  settings: ReadonlyMap<string, unknown>;
}

/** What puts a value in force. */
export interface AgentChanges {
  /** They go before the user's own. */
  args?: string[];
  /** Set at launch, or by the plugin where the agent allows that. */
  env?: Record<string, string>;
}

/** A lever's part in a running conversation, in the adapter's host process. */
export interface LiveLever {
  /** Answers the message `LEVER.EVENT` from the agent's plugin. */
  answer(event: string, payload: Record<string, unknown>): Promise<object>;
  /** Adds to a request what the agent's own record of it leaves out. */
  amend?(request: RequestEvent): RequestEvent;
}

export interface LiveContext<Value extends string> {
  agent: AgentContext;
  /** Undefined once the lever has been turned off. */
  value(): Value | undefined;
  /** Kept with the conversation, also when it is resumed. A lever with a memory is still asked after it was turned off. */
  memory(): unknown;
  remember(memory: object): void;
  report<Event extends keyof Outcome>(event: Event, message: Outcome[Event]): void;
  /** Tells which skills and agent types the task, this prompt or the agent's instructions name. */
  namedBy(prompt: string): Promise<(name: string) => boolean>;
  /** Traces a request of our own on one of the `sideThreads`. */
  spentOn(thread: string, request: Pick<RequestEvent, 'model' | 'usage' | 'at'>): void;
  /** Whether the main thread's next compaction is to be traced with the trigger `idle`. */
  expectIdleCompaction(isExpected: boolean): void;
}

/** How one agent takes a lever's value. */
export interface AgentBinding<Value extends string = string> {
  /** Matches the settings by which someone chooses the same thing. Their choice wins. */
  chosenBy?: RegExp;
  isSupported(context: AgentContext, value: Value): boolean;
  /** For a ceiling: whether the agent's own value is above it. */
  lowers?(value: Value, context: AgentContext): boolean;
  /** Where no plugin hears of it: whether a request of the main thread shows that the person has chosen since launch. */
  isOverriddenIn?(request: RequestEvent, value: Value): boolean;
  /** The value that the agent uses without us, where that is known. Savings are credited against it. */
  agentDefault?(context?: AgentContext): Value | undefined;
  /** Those that `apply` may set, for a plugin that must declare them. */
  variables?: readonly string[];
  apply?(value: Value, context: AgentContext, all: Record<string, string>): AgentChanges;
  /** When `run` goes on with the task without this lever. */
  retry?: {
    on: readonly ('refusal' | 'failed-check')[];
    /** A request that takes longer counts as refused. */
    deadlineMs?: (value: string) => number;
    /** Flags for an agent that would otherwise take the value up again from the conversation. */
    undo?: (context: AgentContext) => string[];
  };
  /** Loads the live part, at the first message for it. */
  start?(context: LiveContext<Value>): Promise<LiveLever>;
}

/** Whether a lever may ask for what a provider might refuse: the task can go on without, or has had it before. */
export const canFallBack = ({ mode, canRetry, isResumed }: AgentContext): boolean =>
  mode === 'headless' && (!!canRetry || !!isResumed);

export function isSet({ settings }: AgentContext, names: RegExp): boolean {
  return [...settings.keys()].some((name) => names.test(name));
}
