import { type AgentContext, isSet } from './binding';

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

/** The newest of each size whose price is known. */
export const smallerModels: Record<string, string | undefined> = { medium: 'gpt-6-sol', small: 'gpt-6-luna' };

/** Undefined for a model that is not OpenAI's, or is older. */
export function sizeOf(model = defaultModel): 'large' | 'medium' | 'small' | undefined {
  const [, family] = /^gpt-[\d.]+-(astra|sol|luna)\b/.exec(model) ?? [];
  return family === undefined ? undefined : family === 'astra' ? 'large' : family === 'sol' ? 'medium' : 'small';
}

export const defaultEffortOf = (model = defaultModel): string =>
  /^gpt-(6-sol|6-luna|5\.6-terra|5\.6-luna|5\.5)\b/.test(model) ? 'medium' : 'low';

/** Whether a lever may choose this model. It must be on OpenAI's own service, where no list limits the models. */
export function mayChoose(lever: string, model: string | undefined, context: AgentContext): boolean {
  const { isMetered, refusals } = context;
  const isLimited = isSet(context, /^(allowed_models|models|model_catalog_json)(\.|$)/);
  return model !== undefined && isMetered !== undefined && !isLimited && !refusals?.has(lever, model);
}
