import type { Digest } from '@economizer/contracts/digest';
import { limits } from '@economizer/contracts/limits';
import type { CatalogTool } from '@economizer/contracts/trace';

/** The sizes that were known, with those that a task's catalog tells. */
export function withSizesOf(task: Digest, known: readonly CatalogTool[]): CatalogTool[] {
  const told = (task.catalog ?? []).filter(({ tokens, deferred }) => tokens !== undefined || deferred);
  const names = new Set(told.map(({ name }) => name));
  return [...known.filter(({ name }) => !names.has(name)), ...told].slice(-limits.toolsPerCatalog);
}

/** What masked tools would have added to each request, and what tools that were never called did add. */
export function toolTokensOf(task: Digest, known: readonly CatalogTool[]): Record<'maskedTokens' | 'unusedTokens', number> {
  const called = new Set(task.calls.map(({ tool }) => tool));
  const unused = (task.catalog ?? []).map(({ name }) => name).filter((name) => !called.has(name));
  const tokensOf = (names: readonly string[]): number =>
    known.reduce((sum, { name, tokens = 0, deferred }) => sum + (!deferred && names.includes(name) ? tokens : 0), 0);
  return { maskedTokens: tokensOf(task.assignment?.applied.maskedTools ?? []), unusedTokens: tokensOf(unused) };
}
