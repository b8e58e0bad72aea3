// As much of Claude Code's interface for mods as ours uses.
import type { SessionUsage, Spawn, Step, TokenCounts } from '@economizer/levers/claude/mod';
import type { Block } from './steps';

export interface Engine {
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<unknown>;
  };
  http: { fetch(url: string, init: { method: string; body: string; socketPath: string }): Promise<{ text: string }> };
  process: { run(argv: string[], init: { stdin?: string; timeoutMs: number }): Promise<{ stdout: string }> };
  model: { complete(request: object): Promise<{ usage: TokenCounts }> };
  clock: { now(): Promise<number>; after(ms: number, then: () => void): { cancel(): void } };
  plugin: { root: string };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    turns(): Promise<number>;
    info(): Promise<{ transcriptPath?: string }>;
    model(): Promise<string>;
    usage(of?: object): Promise<SessionUsage>;
    compact(request: { instructions: string }): Promise<Result>;
    /** The row goes out with its thread's next request. */
    append(row: { agentId?: string; message: { type: 'user'; content: Block[] } }): Promise<unknown>;
  };
  settings: { read(of: { source: 'policy' }): Promise<object> };
  turn: { abort(turn: { turnId?: string }): Promise<void> };
  ui: { toast(text: string): void; log(text: string): void; status(text: string | undefined): void };
}

interface Event {
  session_id?: string;
  prompt?: string;
  /** Of an attachment. */
  type?: string;
  tool?: string;
  tool_use_id?: string;
  agentId?: string;
  turnId?: string;
  message?: { content: Block[] };
  /** A slash command's name, a shell's command line, or for a prompt, the slash command that it came from. */
  command?: unknown;
  args?: string;
  trigger?: string;
  instructions?: string;
}

export interface Result {
  result?: object;
  additionalContext?: string[];
  usage?: object;
  /** Why a tool call, a prompt or a compaction did not take place. */
  deny?: string;
  drop?: string;
  skip?: string;
  isError?: boolean;
  /** An attachment's text. */
  text?: string;
}

/** A piece of a response. Those of the kind `engine` carry nothing that the model said. */
export interface Chunk {
  kind: string;
}

export interface StepResult {
  /** Null where no answer came. */
  usage: { model: string } | null;
}

export type Stream = AsyncGenerator<Chunk, StepResult>;

type Handler = ($: Engine, event: Event, next: (event: Event) => Promise<Result>) => Promise<object>;
type StepHandler = (
  $: Engine,
  event: Event & Step,
  next: ((step: Step) => Stream) & { signal: { aborted: boolean } },
) => Stream;
type SpawnHandler = ($: Engine, event: Spawn, next: (spawn: Spawn) => Promise<object>) => Promise<object>;

export interface On {
  (event: 'turn.step', handler: StepHandler): void;
  (event: 'agent.spawn', handler: SpawnHandler): void;
  (event: string, ...matcherAndHandler: [Handler] | [matcher: Record<string, string[]>, Handler]): void;
}
