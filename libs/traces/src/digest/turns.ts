import type { Turn } from '@economizer/contracts/digest';

/** This many turns at each end of a task are kept one by one. */
const turnsKeptAtEachEnd = 1_000;
/** The most that the contract allows in one token class of one turn. */
const maxTokens = 1e9;

const classes = ['input', 'cacheRead', 'cacheWrite', 'cacheWrite1h', 'output'] as const;

/** Sums the middle of a very long task by model and thread, so that a digest stays small and its totals exact. */
export function boundTurns(turns: Turn[]): Turn[] {
  if (turns.length <= 2 * turnsKeptAtEachEnd) return turns;
  const merged: Turn[] = [];
  const open = new Map<string, Turn>();
  for (const turn of turns.slice(turnsKeptAtEachEnd, -turnsKeptAtEachEnd)) {
    const key = `${turn.subagent === undefined ? 'main' : 'subagent'} ${turn.model}`;
    const sum = open.get(key);
    if (sum && classes.every((name) => sum.usage[name] + turn.usage[name] <= maxTokens)) {
      for (const name of classes) sum.usage[name] += turn.usage[name];
      sum.requests = (sum.requests ?? 1) + 1;
      sum.readChars += turn.readChars;
      sum.otherChars += turn.otherChars;
    } else {
      const first = { ...turn, usage: { ...turn.usage } };
      open.set(key, first);
      merged.push(first);
    }
  }
  return [...turns.slice(0, turnsKeptAtEachEnd), ...merged, ...turns.slice(-turnsKeptAtEachEnd)];
}
