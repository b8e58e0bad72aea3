import type { AgentBinding, AgentContext } from '../binding';
import { mayChoose, smallerModels } from '../codex-models';
import { effort } from '../effort/lever';
import { codex as codexModel } from '../model/codex';

const canEscalate = ({ canRetry = false, isVerified = false }: AgentContext): boolean => canRetry && isVerified;

/** `undo` is for an agent that resumes a conversation at its last effort. */
function byEffort(agent: string, undo: string[] = []): AgentBinding {
  const binding = effort.agents[agent];
  const start = binding?.start?.bind(binding);
  return {
    chosenBy: binding?.chosenBy,
    isSupported: (context) => canEscalate(context) && !!binding?.isSupported(context, 'low'),
    apply: (_, context, all) => binding?.apply?.('low', context, all) ?? {},
    start: start && ((context) => start({ ...context, value: () => context.value() && 'low' })),
    retry: { on: ['failed-check'], undo: () => undo },
  };
}

/** Codex's default model reasons at low effort already, so it starts on the medium model, or under a lower ceiling. */
const codex: AgentBinding = {
  chosenBy: codexModel.chosenBy,
  isSupported: (context) => canEscalate(context) && mayChoose('escalate', smallerModels.medium, context),
  apply: (_, context, all) => codexModel.apply?.(all.model ?? 'medium', context, all) ?? {},
  retry: { on: ['failed-check', 'refusal'] },
};

/** Copilot CLI resumes at its last effort, and does not tell its own. */
export const agents: Record<string, AgentBinding> = {
  'claude-code': byEffort('claude-code'),
  codex,
  gemini: byEffort('gemini'),
  opencode: byEffort('opencode'),
  pi: byEffort('pi', ['--thinking', 'medium']),
};
