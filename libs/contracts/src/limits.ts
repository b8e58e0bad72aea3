/** What the service accepts. Each is well above what real traces need. */
export const limits = {
  /** Fits a NATS message of the default size, with its headers. */
  batchBytes: 1_000_000,
  partsPerBatch: 1_000,
  eventsPerTask: 1_000_000,
  /** Any other request body. */
  requestBytes: 262_144,
  nesting: 16,
  nameChars: 200,
  pathChars: 500,
  pathsPerCall: 50,
  commandChars: 2_000,
  excerptChars: 1_000,
  toolsPerCatalog: 2_000,
} as const;
