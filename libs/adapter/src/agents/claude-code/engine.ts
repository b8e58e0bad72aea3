// As much of Claude Code's interface for mods as ours uses.
import type { Block } from './steps';

export interface Engine {
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<unknown>;
  };
  http: { fetch(url: string, init: { method: string; body: string; socketPath: string }): Promise<{ text: string }> };
  process: { run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }> };
  clock: { after(ms: number, then: () => void): { cancel(): void } };
  plugin: { root: string };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    turns(): Promise<number>;
    info(): Promise<{ transcriptPath?: string }>;
    model(): Promise<string>;
    usage(): Promise<{ promptCache?: { ttl?: string } }>;
    /** The row goes out with its thread's next request. */
    append(row: { agentId?: string; message: { type: 'user'; content: Block[] } }): Promise<unknown>;
  };
  settings: { read(of: { source: 'policy' }): Promise<object> };
  turn: { abort(turn: { turnId?: string }): Promise<void> };
  ui: { toast(text: string): void };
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
}

export interface Result {
  result?: object;
  additionalContext?: string[];
  usage?: object;
  text?: string;
}

type Handler = ($: Engine, event: Event, next: (event: Event) => Promise<Result>) => Promise<object>;
type Stream = AsyncGenerator<unknown, object>;

export interface On {
  (event: 'turn.step', handler: ($: Engine, event: Event, next: (event: Event) => Stream) => Stream): void;
  (event: string, ...matcherAndHandler: [Handler] | [matcher: Record<string, string[]>, Handler]): void;
}
