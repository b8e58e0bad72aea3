// Between the host and a plugin that has a status line.

export const statusEvent = 'status.read';

export interface StatusQuestion {
  /** Where the agent knows it better than the trace does. */
  cacheExpiresAt?: number;
}

export interface StatusAnswer {
  text?: string;
  /** While the cache is warm: when it expires, and the text from then on. */
  expiry?: { at: number; text: string };
}
