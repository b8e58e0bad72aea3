import { limits } from '@economizer/contracts/limits';
import type { CatalogTool } from '@economizer/contracts/trace';
import { type Fields, name } from '@economizer/traces/fields';
import { tokensOfDefinition } from '@economizer/traces/readers/usage';

/** Names and sizes. The definitions themselves stay on the machine. */
export function catalogOf(definitions: Fields[]): CatalogTool[] {
  return definitions
    .slice(0, limits.toolsPerCatalog)
    .map((tool) => ({ name: name(tool.name) ?? 'unknown', tokens: tokensOfDefinition(tool) }));
}
