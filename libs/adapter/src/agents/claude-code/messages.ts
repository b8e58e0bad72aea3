import type { CacheLifetime } from '@economizer/contracts/names';
import type { Reaction } from '../../conversation/conversation';

/** From the plugin to the host: one of Claude Code's hook payloads, and what the plugin adds to it. */
export interface Message {
  session_id?: string;
  tool_calls?: { tool_use_id: string; is_error?: boolean }[];
}

export interface Answer extends Reaction {
  /** Where the background host listens. */
  socket?: string;
  /** What launch flags have not applied. `deferred` are the tools to offer by name only. */
  plan?: { deferred: string[]; cacheLifetime?: CacheLifetime };
  /** The conversation is in the source views' trial, so its reads and edits are to be sent. */
  showsViews?: boolean;
  /** What to show in place of a read. */
  view?: string;
  /** An edit of a view, restated for the file; or why it cannot be. */
  edit?: { old_string: string; new_string: string; replace_all: false };
  refusal?: string;
}
