/** Threads for billed requests that are neither a turn of the main thread nor a subagent's. */
export const sideThreads = {
  /** The request that writes a compaction's summary. */
  compaction: 'compaction',
  /** Our own request that keeps the cache warm in a pause. */
  keepAlive: 'keep-alive',
  /** Another model that the provider consulted within a request. */
  advisor: 'advisor',
  /** What only the agent's totals or its telemetry tell of. */
  unlisted: 'unlisted',
} as const;

const names = new Set<string | undefined>(Object.values(sideThreads));

export const isSideThread = (thread: string | undefined): boolean => names.has(thread);
