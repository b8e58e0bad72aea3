import type { Digest } from '@economizer/contracts/digest';
import { limits } from '@economizer/contracts/limits';
import type { CatalogTool } from '@economizer/contracts/trace';
import { defaultCatalog, knownTool, toolKey } from '@economizer/tools/agents/known';
import { tokensRemoved } from '@economizer/tools/pricing';

/** The sizes that were known, with those that a task's catalog reports. */
export function withSizesOf(task: Digest, known: readonly CatalogTool[]): CatalogTool[] {
  const told = (task.catalog ?? []).filter(({ tokens, deferred }) => tokens !== undefined || deferred !== undefined);
  const names = new Set(told.map(({ name }) => name));
  return [...known.filter(({ name }) => !names.has(name)), ...told].slice(-limits.toolsPerCatalog);
}

/** What the mask took from each request. A tool whose size nobody knows earns no credit. */
export function maskedTokensOf({ agent, assignment }: Digest, known: readonly CatalogTool[]): number {
  const mask = assignment?.applied.maskedTools ?? [];
  if (mask.length === 0) return 0;
  const catalog = new Map<string, CatalogTool>(mask.map((name) => [toolKey(agent, name), { name }]));
  for (const tool of known) catalog.set(toolKey(agent, tool.name), tool);
  return tokensRemoved(agent, [...catalog.values()], mask) ?? 0;
}

/** What tools added to each request that could have been masked and were never called. */
export function unusedTokensOf({ agent, mode, source, catalog, calls, assignment }: Digest): number {
  // Imported history may come from any version and flags, so the agent's defaults are no guide to it.
  const offered = catalog ?? (source === 'live' ? defaultCatalog(agent) : []);
  const names = [...calls.map(({ tool }) => tool), ...(assignment?.applied.maskedTools ?? [])];
  const spared = new Set(names.map((name) => toolKey(agent, name)));
  const unused = offered
    .map(({ name }) => name)
    .filter((name) => {
      const { role } = knownTool(agent, name);
      return !spared.has(toolKey(agent, name)) && (!role || (role === 'interactive' && mode === 'headless'));
    });
  return tokensRemoved(agent, offered, unused) ?? 0;
}
