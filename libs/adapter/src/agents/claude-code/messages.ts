import type { CacheLifetime } from '@economizer/contracts/names';
import type { Reaction } from '../../conversation/conversation';
import type { ViewAnswer } from '../../source-views/messages';

/** From the plugin to the host: one of Claude Code's hook payloads, and what the plugin adds to it. */
export interface Message {
  session_id?: string;
  /** The request that wrote a compaction's summary. Its usage does not tell the cache's lifetime. */
  summary?: { model: string; usage: object; ttl?: string };
  tool_calls?: { tool_use_id: string; is_error?: boolean }[];
}

export interface Answer extends Reaction, ViewAnswer {
  /** Where the background host listens. */
  socket?: string;
  /** What launch flags have not applied. `deferred` are the tools to offer by name only. */
  plan?: { deferred: string[]; cacheLifetime?: CacheLifetime };
}
