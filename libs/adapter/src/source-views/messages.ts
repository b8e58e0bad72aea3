import type { Replacement } from '@economizer/minify/source-views/map-edit';

/** From a plugin to the host. Paths are absolute. */
export interface ViewMessages {
  /** Sent once the agent's own read has passed its permission check and run. `request` tells one range from another. */
  ViewRead: { path: string; request: string; firstLine: number; content: string };
  /** These two are sent before the agent's tool runs. */
  ViewEdit: { path: string; edits: Replacement[] };
  ViewWrite: { path: string };
}

export interface ViewAnswer {
  /** The conversation is in the source views' trial, so its reads and edits are to be sent. */
  showsViews?: boolean;
  /** What to show in place of a read. */
  view?: string;
  /** The edits of a view, restated as one for the file; or why they cannot be. */
  edit?: { search: string; replace: string };
  refusal?: string;
  /** The host has judged the call. Without it, the host was out of reach. */
  isJudged?: boolean;
}
