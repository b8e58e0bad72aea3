import type { Turn } from '@economizer/contracts/digest';
import { isSideThread } from '@economizer/contracts/side-threads';
import { pricedBy } from '@economizer/contracts/priced-by';
import { addUsage, tokenClasses } from '@economizer/pricing/usage';

/** This many turns at each end of a task are kept one by one. */
const turnsKeptAtEachEnd = 1_000;
/** The most that the contract allows in one token class of one turn. */
const maxTokens = 1e9;

/** Equal for turns that can be summed: all that sets or explains their price agrees. */
function kindOf(turn: Turn): string {
  const { subagent, model, effort, missCause, polled, reportedUsd } = turn;
  const thread = subagent === undefined ? 'main' : isSideThread(subagent) ? subagent : 'subagent';
  const traits = [effort, missCause, polled, reportedUsd === undefined];
  return JSON.stringify([thread, model, ...pricedBy.map((field) => turn[field]), ...traits]);
}

/** Sums like turns in the middle of a very long task, so that a digest stays small and its totals exact. */
export function boundTurns(turns: Turn[]): Turn[] {
  if (turns.length <= 2 * turnsKeptAtEachEnd) return turns;
  const merged: Turn[] = [];
  const open = new Map<string, Turn>();
  for (const turn of turns.slice(turnsKeptAtEachEnd, -turnsKeptAtEachEnd)) {
    const key = kindOf(turn);
    const sum = open.get(key);
    if (sum && tokenClasses.every((name) => sum.usage[name] + turn.usage[name] <= maxTokens)) {
      addUsage(sum.usage, turn.usage);
      sum.requests = (sum.requests ?? 1) + 1;
      if (sum.reportedUsd !== undefined) sum.reportedUsd += turn.reportedUsd ?? 0;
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
