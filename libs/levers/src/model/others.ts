import { type AgentBinding, type AgentContext, canFallBack } from '../binding';
import { modelSizes, rankOf } from '../model-choice/sizes';

// These agents give up when a model is refused. So one is chosen only in a headless run, which `run` can take up again.

const mayChoose = (context: AgentContext, size: string): boolean =>
  canFallBack(context) && !context.refusals?.has('model', size);

export const gemini: AgentBinding = {
  chosenBy: /^(--model|model(\.name)?|GEMINI_MODEL)$/,
  isSupported: mayChoose,
  apply: (size) => ({ args: [`--model=${size === 'small' ? 'flash-lite' : 'flash'}`] }),
  retry: { on: ['refusal'] },
};

export const opencode: AgentBinding = {
  chosenBy: /^(--model|--agent|model|default_agent|recentModels|(agent|mode)\.build\.model)$/,
  isSupported: (context, size) => context.hasPlugin && mayChoose(context, size),
  retry: { on: ['refusal'] },
  start: async (context) =>
    new (await import('../model-choice/live')).LiveModel('model', context, (size) => modelSizes.indexOf(size)),
};

/** By the default model of each provider, in the tested version of pi. */
const piModels: Record<string, Record<string, string | undefined> | undefined> = {
  'anthropic/claude-opus-4-7': { medium: 'anthropic/claude-sonnet-4-6', small: 'anthropic/claude-haiku-4-5' },
  'openai/gpt-5.4': { small: 'openai/gpt-5.4-mini' },
};

export const pi: AgentBinding = {
  chosenBy: /^(--(models?|provider)|default(Model|Provider)|enabledModels)$/,
  isSupported: (context, size) => mayChoose(context, size) && !!piModels[context.model ?? ''],
  lowers: (size, { model = '' }) => rankOf(model) > modelSizes.indexOf(size),
  apply: (size, { model = '' }) => ({ args: ['--model', piModels[model]?.[size] ?? model] }),
  retry: { on: ['refusal'], undo: ({ model = '' }) => ['--model', model] },
};
