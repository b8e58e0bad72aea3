import type { CatalogTool } from '@economizer/contracts/trace';
import { completed, knownTool, toolKey } from './agents/known';

/** What a tool adds to each request, with the prompt text that goes with it. Null where its size is unknown. */
export function loadedTokens(agent: string, tool: CatalogTool): number | null {
  const { tokens, deferred } = completed(agent, tool);
  // Only the name of a deferred tool is sent: about a token for every four characters, and a separator.
  if (deferred) return Math.ceil(tool.name.length / 4) + 1;
  return tokens === undefined ? null : tokens + (knownTool(agent, tool.name).listing ?? 0);
}

/**
 * The tokens that a mask takes from each request, given the catalog as it is without the mask. Negative where the mask
 * makes the agent send more of the tools that stay. A tool of unknown size adds nothing; null where all are such.
 */
export function tokensRemoved(agent: string, catalog: readonly CatalogTool[], mask: readonly string[]): number | null {
  const masked = new Set(mask.map((name) => toolKey(agent, name)));
  const isMasked = ({ name }: CatalogTool): boolean => masked.has(toolKey(agent, name));
  const removed = catalog.filter(isMasked);
  const sizes = removed.map((tool) => loadedTokens(agent, tool)).filter((size) => size !== null);
  if (sizes.length === 0) return removed.length === 0 ? 0 : null;

  let total = sizes.reduce((sum, size) => sum + size, 0);
  for (const { name } of removed) {
    const { spares } = knownTool(agent, name);
    if (spares && catalog.some((tool) => tool.name === spares.tool && !isMasked(tool))) total -= spares.tokens;
  }
  if (removed.some(({ name }) => knownTool(agent, name).role === 'finder')) {
    for (const tool of catalog) {
      if (isMasked(tool)) continue;
      const whole = loadedTokens(agent, { ...tool, deferred: false });
      total -= whole === null ? 0 : whole - (loadedTokens(agent, tool) ?? 0);
    }
  }
  return total;
}
