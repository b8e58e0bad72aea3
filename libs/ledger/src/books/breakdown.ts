import type { Turn } from '@economizer/contracts/digest';
import type { Usage } from '@economizer/contracts/trace';
import { addUsage, freshUsage, missPremium, noUsage, promptSize, promptTokens } from '@economizer/pricing/usage';
import { cacheBlockTokens } from '@economizer/simulation/cache';

/** What a thread's last prompt was made of, in tokens, and what its last turn added. */
export interface Context {
  size: number;
  /** The thread's first prompt: system prompt, tool definitions and the first message. */
  prefix: number;
  reads: number;
  toolOutput: number;
  added: Pick<Turn, 'readChars' | 'otherChars'> & { output: number };
}

export type Part = 'prefix' | 'reads' | 'toolOutput' | 'cacheMisses';

/** No tokenizer needs more tokens than this for tool output; growth beyond it is something that a person typed. */
const maxTokensPerChar = 0.5;

/**
 * Splits each request's prompt by what it holds, and calls `book` with the usage of each part. The rest is messages and
 * the model's earlier output. Gives the main thread's context after the last turn.
 */
export function breakDown(
  turns: readonly Turn[],
  earlier: Context | undefined,
  book: (turn: Turn, part: Part, usage: Usage) => void,
): Context | undefined {
  const threads = new Map<string | undefined, Context | undefined>([[undefined, earlier]]);
  for (const turn of turns) {
    if (promptSize(turn) === 0) continue;
    const last = threads.get(turn.subagent);
    const { old, next } = advance(last, turn);
    threads.set(turn.subagent, next);

    const { usage, requests = 1 } = turn;
    const prompt = promptTokens(usage);
    // Text that was sent before counts at the read price, and what a miss added to that counts apart. A merged turn
    // counts its growth once, and the rest of its requests as old.
    const oldTokens = prompt - (next.size - old.size);
    const missed = oldTokens - usage.cacheRead > cacheBlockTokens * requests;
    const premium = missed ? missPremium(usage, oldTokens) : noUsage();
    if (missed) book(turn, 'cacheMisses', premium);
    const readOld = Math.min(usage.cacheRead - premium.cacheRead, oldTokens);
    const oldUsage = freshUsage(usage, oldTokens - readOld);
    oldUsage.cacheRead = readOld;
    const newUsage = addUsage(addUsage(addUsage(noUsage(), usage), premium, -1), oldUsage, -1);
    newUsage.output = 0;

    const shareOf = (before: number, now: number): Usage => {
      const share = noUsage();
      if (oldTokens > 0) addUsage(share, oldUsage, (before + now * (requests - 1)) / oldTokens);
      if (prompt > oldTokens) addUsage(share, newUsage, (now - before) / (prompt - oldTokens));
      return share;
    };
    book(turn, 'prefix', shareOf(old.prefix, next.prefix));
    book(turn, 'reads', shareOf(old.reads, next.reads));
    book(turn, 'toolOutput', shareOf(old.toolOutput, next.toolOutput));
  }
  return threads.get(undefined);
}

type Sizes = Omit<Context, 'added'>;

/** The part of a turn's prompt that was sent before, and the whole of it. */
function advance(last: Context | undefined, turn: Turn): { old: Sizes; next: Context } {
  const size = Math.round(promptSize(turn));
  const added = { readChars: turn.readChars, otherChars: turn.otherChars, output: turn.usage.output };
  if (!last) {
    const nothing = { size: 0, prefix: 0, reads: 0, toolOutput: 0 };
    return { old: nothing, next: { ...nothing, size, prefix: size, added } };
  }
  const prefix = Math.min(last.prefix, size);
  if (turn.compacted) {
    const old = { size: prefix, prefix, reads: 0, toolOutput: 0 };
    return { old, next: { ...old, size, added } };
  }
  if (size < last.size) {
    // The agent dropped some of its history, and the trace does not say which.
    const kept = (size - prefix) / (last.size - prefix);
    const old = { size, prefix, reads: Math.floor(last.reads * kept), toolOutput: Math.floor(last.toolOutput * kept) };
    return { old, next: { ...old, added } };
  }
  const { readChars, otherChars, output } = last.added;
  const chars = readChars + otherChars;
  const growth = size - last.size;
  // Reasoning is not always sent back, so the output may overstate the model's share of the growth.
  const results = Math.min(growth, chars * maxTokensPerChar, Math.max(growth - output, chars / 4));
  const reads = chars > 0 ? Math.floor((results * readChars) / chars) : 0;
  const toolOutput = Math.floor(results) - reads;
  return {
    old: last,
    next: { size, prefix, reads: last.reads + reads, toolOutput: last.toolOutput + toolOutput, added },
  };
}
