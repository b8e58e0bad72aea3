/** What the service accepts. Each is well above what real traces need. */
export const limits = {
  /** Fits a NATS message of the default size, with its headers. */
  batchBytes: 1_000_000,
  partsPerBatch: 1_000,
  eventsPerTask: 1_000_000,
  /** An OpenTelemetry export, as sent and after gunzip. Codex's hold tool output, and Gemini CLI's the system prompt. */
  exportBytes: 8_000_000,
  recordsPerExport: 20_000,
  /** Any other request body. */
  requestBytes: 262_144,
  /** For the judge of relevance. Even in four-byte characters it fits a request. An adapter cuts a longer task to this. */
  taskTextChars: 32_000,
  nesting: 16,
  nameChars: 200,
  pathChars: 500,
  pathsPerCall: 50,
  commandChars: 2_000,
  excerptChars: 1_000,
  toolsPerCatalog: 2_000,
  listings: 10,
  entriesPerListing: 500,
  /** Of a task, and of a conversation. A commit has two. */
  commitIds: 400,
  reportedCosts: 20,
  levers: 30,
  leverValueChars: 10_000,
} as const;

/**
 * Tokens beyond which a number in a trace cannot be true. Those of a request are far above any model's limits, since
 * some agents record a whole run's usage as one request.
 */
export const plausible = {
  output: 2_000_000,
  uncached: 20_000_000,
  cacheRead: 200_000_000,
  /** One tool's definition, or the text that we added. */
  definition: 100_000,
  /** All loaded tools. */
  catalog: 1_000_000,
  /** Dollars, for a cost that an agent reports. */
  usdPerToken: 0.001,
} as const;

export const tooDeep = `JSON may nest at most ${limits.nesting} levels deep.`;

export function nestsTooDeep(value: unknown, levels: number = limits.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((inner) => nestsTooDeep(inner, levels - 1));
  // Every batch is walked, so no list of an object's values is made.
  for (const key in value) if (nestsTooDeep((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}
