import type { AgentContext } from './binding';

// From the catalog that comes with the tested version of Codex. test/agents/codex/levers.test.ts compares the two.

export const defaultModel = 'gpt-6.3-astra';

const wideModels = /^gpt-6\.(2-sol|1-sol|1-terra)\b/;

/** Undefined where the user has a catalog of their own. Codex gives a model that it does not know the usual window. */
export function contextWindowOf({ model = defaultModel, settings }: Partial<AgentContext> = {}): number | undefined {
  const chosen = settings?.get('model_context_window');
  if (typeof chosen === 'number') return chosen;
  if (settings?.has('model_catalog_json')) return undefined;
  return wideModels.test(model) ? 500_000 : 272_000;
}
