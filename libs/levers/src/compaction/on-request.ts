import type { AgentBinding, LiveContext, LiveLever } from '../binding';
import { tokensIn } from '../tokens';
import { compactionNotice } from '../compaction-texts';

/** Answers a plugin that says how large the context is, at a moment at which it could have the agent compact. */
export function start(context: LiveContext<string>): Promise<LiveLever> {
  return Promise.resolve({
    answer(event, { contextTokens: tokens }) {
      if (event !== 'context' || Number(tokens) <= (tokensIn(context.value()) ?? Infinity)) return Promise.resolve({});
      const notice = compactionNotice('compaction', Number(tokens), 'since going on would cost more');
      return Promise.resolve({ notice });
    },
  });
}

/** For an agent whose plugin starts the compaction. The agent's own limit stays in force beside ours. */
function onRequest(chosenBy: RegExp): AgentBinding {
  return { chosenBy, isSupported: ({ hasPlugin }) => hasPlugin, start };
}

export const opencode = onRequest(/^(compaction\.(auto|reserved)|OPENCODE_DISABLE_AUTOCOMPACT)$/);

export const pi = onRequest(/^compaction\.(enabled|reserveTokens)$/);
