import type { AgentBinding, AgentContext } from '../binding';
import { contextWindowOf } from '../codex-models';
import { tokensIn } from '../tokens';
import { start } from './on-request';

/** Codex compacts at nine tenths of its model's window. */
function ownSize(context?: AgentContext): string | undefined {
  const window = contextWindowOf(context);
  return window === undefined ? undefined : `${Math.round((0.9 * window) / 1_000)}k`;
}

/** A flag makes Codex compact at any step. Without one, its background server is asked to when a task has ended. */
export const codex: AgentBinding = {
  chosenBy: /^model_(auto_compact_token_limit|post_turn_compact_threshold_percent)/,
  isSupported: (context) => (context.canAddFlags || !!context.hasServer) && ownSize(context) !== undefined,
  lowers: (size, context) => (tokensIn(size) ?? 0) < (tokensIn(ownSize(context)) ?? 0),
  agentDefault: ownSize,
  apply: (size) => ({ args: ['-c', `model_auto_compact_token_limit=${tokensIn(size) ?? 0}`] }),
  start,
};
