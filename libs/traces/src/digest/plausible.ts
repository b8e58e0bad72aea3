import type { Digest, Turn } from '@economizer/contracts/digest';
import { plausible } from '@economizer/contracts/limits';
import type { CatalogTool, Usage } from '@economizer/contracts/trace';
import { noUsage, promptTokens } from '@economizer/pricing/usage';

// One impossible number would outweigh thousands of sound tasks. Refusing its batch would lose those beside it, so only
// the number is dropped, and the task says so.

export function isImpossibleUsage({ input, cacheRead, cacheWrite, cacheWrite1h, output }: Usage): boolean {
  const uncached = input + cacheWrite + cacheWrite1h;
  return output > plausible.output || uncached > plausible.uncached || cacheRead > plausible.cacheRead;
}

/** Changes `turn` in place. */
export function dropImpossibleUsage(turn: Turn): void {
  if (isImpossibleUsage(turn.usage)) turn.usage = noUsage();
  const mostUsd = (promptTokens(turn.usage) + turn.usage.output) * plausible.usdPerToken;
  if (turn.reportedUsd !== undefined && turn.reportedUsd > mostUsd) delete turn.reportedUsd;
}

/** Changes `digest` in place. True where the size of a tool or of our own text was impossible. */
export function dropImpossibleSizes(digest: Digest): boolean {
  const { catalog = [], assignment } = digest;
  const isTooLarge = ({ tokens = 0 }: CatalogTool): boolean => tokens > plausible.definition;
  const loaded = catalog.reduce((sum, tool) => sum + (tool.deferred || isTooLarge(tool) ? 0 : (tool.tokens ?? 0)), 0);
  const isDropped = (tool: CatalogTool): boolean => isTooLarge(tool) || loaded > plausible.catalog;
  const hasBadTool = catalog.some(isDropped);
  if (hasBadTool) digest.catalog = catalog.map((tool) => (isDropped(tool) ? withoutSize(tool) : tool));
  if (!assignment || assignment.applied.injectedTokens <= plausible.definition) return hasBadTool;
  digest.assignment = { ...assignment, applied: { ...assignment.applied, injectedTokens: 0 } };
  return true;
}

const withoutSize = ({ tokens, ...tool }: CatalogTool): CatalogTool => tool;
