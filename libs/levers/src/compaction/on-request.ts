import type { AgentBinding, LiveContext, LiveLever } from '../binding';
import { tokensIn } from '../tokens';

/** Answers a plugin that says how large the context is, at a moment at which it could have the agent compact. */
function start(context: LiveContext<string>): Promise<LiveLever> {
  return Promise.resolve({
    answer(_, { tokens }) {
      const size = context.value() ?? '';
      const isDue = Number(tokens) > (tokensIn(size) ?? Infinity);
      return Promise.resolve(isDue ? { compact: `Economizer is compacting: the context has passed ${size} tokens.` } : {});
    },
  });
}

/** For an agent whose plugin starts the compaction. The agent's own limit stays in force beside ours. */
function onRequest(chosenBy: RegExp): AgentBinding {
  return { chosenBy, isSupported: ({ hasPlugin }) => hasPlugin, start };
}

export const opencode = onRequest(/^(compaction\.(auto|reserved)|OPENCODE_DISABLE_AUTOCOMPACT)$/);

export const pi = onRequest(/^compaction\.(enabled|reserveTokens)$/);
