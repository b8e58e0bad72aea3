import { type AgentBinding, type AgentContext, canFallBack } from '../binding';
import { defaultEffortOf, mayChoose, sizeOf, smallerModels } from '../codex-models';

const below = ({ model }: AgentContext): string | undefined =>
  ({ large: smallerModels.medium, medium: smallerModels.small, small: undefined })[sizeOf(model) ?? 'small'];

/** Codex's subagents have no types, so none is known to be read-only. */
export const codex: AgentBinding = {
  chosenBy: /^agents\.default_subagent_(model|reasoning_effort)$/,
  isSupported: (context, types) =>
    types === 'all' && canFallBack(context) && mayChoose('subagent-model', below(context), context),
  apply(_, context) {
    // Where another lever has lowered the parent's model, a subagent inherits that.
    if (context.isModelLowered) return {};
    // Without the second setting, a subagent would take its new model's effort.
    const effort = context.settings.get('model_reasoning_effort') ?? defaultEffortOf(context.model);
    const pairs = Object.entries({ model: below(context), reasoning_effort: effort });
    return { args: pairs.flatMap(([key, value]) => ['-c', `agents.default_subagent_${key}=${JSON.stringify(value)}`]) };
  },
  retry: { on: ['refusal'] },
};
