export const name = 'source-views';

/** From a plugin to the host. Paths are absolute. */
export interface ViewMessages {
  /** Sent once the agent's own read has passed its permission check and run. `request` tells one range from another. */
  read: { path: string; request: string; firstLine: number; content: string };
  /** These two are sent before the agent's tool runs. */
  edit: { path: string; edits: { search: string; replace: string; everywhere?: boolean }[] };
  write: { path: string };
}

export interface ViewAnswer {
  /** What to show in place of a read. */
  view?: string;
  /** The edits of a view, restated as one for the file; or why they cannot be. */
  edit?: { search: string; replace: string };
  refusal?: string;
  /** Absent where the host was out of reach. */
  isAnswered?: boolean;
}

/** Sends a message to the host. The answer is empty where that is out of reach. */
export type Ask = (event: string, message: object) => Promise<object>;

export function askHost(ask: Ask, event: keyof ViewMessages, message: object): Promise<ViewAnswer> {
  return ask(`${name}.${event}`, message);
}

/** Whether a plugin is to send reads and edits, going by the levers that the host says are active. */
export function showsViews(levers: readonly string[] = []): boolean {
  return levers.includes(name);
}
