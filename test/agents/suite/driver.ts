import type { ModelRequest, ToolCall } from '../../harness/model/protocol';
import type { World } from './world';

/** How the tests work one agent's real CLI. */
export interface Driver {
  /** As the registry names it. */
  agent: string;
  program: string;
  /** Writes the agent's settings under `home`, and gives its variables: a dummy key, no telemetry, no updates. */
  configure(place: { home: string; modelUrl: string }): Record<string, string>;
  /** What a user does once before `run` can do everything, such as installing and approving hooks. */
  setUp?(world: World): Promise<void>;
  /** Clears away what one run can leave under `home` that would hold up the next. */
  tidy?(home: string): void;
  /** Arguments for a headless task that may run commands and edit files, and prints only its answer. */
  headless(task: string): string[];
  /** Likewise, for one more task in the folder's latest conversation. */
  resume(task: string): string[];
  shell(command: string): ToolCall;
  /** Makes a new file with the agent's own edit tool. `path` is absolute. */
  write(path: string, content: string): ToolCall;
  /** False for a request beside the task, such as one for a title. It gets a plain answer. */
  isMain?(request: ModelRequest): boolean;
  /** What a provider's cache would key on, ahead of the messages. By default the tools and the system prompt. */
  prefixOf?(request: ModelRequest): unknown;
  /** Whether the agent, as configured here, offers the tools of its built-in catalog, which is then checked. */
  offersCatalog?: boolean;
  /** By how much the first request must shrink where only core tools are in use. 0: there is nothing to mask. */
  shrinksBy: number;
}
