/** Added to the agent's own request for a summary. */
export const summaryInstructions =
  'Keep every constraint, preference and correction that the user has given, in their own words. ' +
  'Keep all open work: what was asked and is not done, the files being changed, failing checks, and the next step.';

/** What the person is told whenever a lever has compacted their conversation. */
export function compactionNotice(lever: string, contextTokens: number, why: string): string {
  const size = `${Math.round(contextTokens / 1_000)}k tokens`;
  return `Economizer compacted this conversation at ${size}, ${why}. To stop that: economizer off ${lever}`;
}
