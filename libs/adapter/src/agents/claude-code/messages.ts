import type { Reaction } from '../../conversation/reaction';
import type { StatusAnswer } from '../../status/messages';

/**
 * How far Claude Code lets the plugin act.
 * - `full`: the mod hears every event.
 * - `guarded`: Claude Code's guard for organisations sends `classic.*`, `session.compact` and most `prompt.*` events past
 *   the mod. It keeps the others, and all that it can call, such as timers and `$.env.set`.
 * - `hooks`: the mod is refused, and the plugin's command hooks run.
 * - `none`: nothing of the plugin runs.
 */
export type Reach = 'full' | 'guarded' | 'hooks' | 'none';

/** From the plugin to the host: one of Claude Code's hook payloads, and what the plugin adds to it. */
export interface Message {
  session_id?: string;
  cwd?: string;
  /** The request that wrote a compaction's summary. Its usage does not tell the cache's lifetime. */
  summary?: { model: string; usage: object; ttl?: string };
  /** With `summary`: no turn ran on its model, so a run's totals will not show it. */
  isApart?: boolean;
  tool_calls?: ToolCall[];
  agent_id?: string;
  /** With `tool_calls`: they are more of the last message's model turn. */
  isSameTurn?: boolean;
}

export interface ToolCall {
  tool_use_id: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: unknown;
  is_error?: boolean;
}

/** `Open`, the mod's first message about a conversation. */
export interface OpenMessage extends Message {
  transcript_path?: string;
  /** How many prompts the conversation had when the process started. A fork has no transcript yet to show them. */
  turns?: number;
  /** The administrator's settings as Claude Code has them, however they were delivered. */
  policy: object;
  /** The folder that the mod was loaded from. */
  root: string;
  /** Claude Code's own arguments, where `run` has not started it. */
  args?: string[];
  /** The variables that the mod has set. A host that opens the conversation again must not take them for the person's. */
  variables: string[];
}

export interface Answer extends Reaction, StatusAnswer {
  /** Whether to show the cost and the state of the cache below the prompt. */
  showsStatus?: boolean;
  /** The levers whose messages the mod is to send, as `LEVER.EVENT`. */
  levers?: string[];
  /** By lever. Absent where they are unchanged. */
  values?: Record<string, string>;
  /** The levers that a launch flag has applied, or an earlier process of the conversation. */
  inForce?: string[];
  /** In answer to `PreCompact`: what the summary is to keep. */
  instructions?: string;
  /** Where the background host listens. */
  socket?: string;
  /** In answer to `Open`. */
  reach?: Reach;
  /** What launch flags have not applied. `deferred` are the tools to offer by name only. */
  plan?: { deferred: string[]; env: Record<string, string> };
}
