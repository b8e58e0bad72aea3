import { plausible } from '@economizer/contracts/limits';
import { withInjectedTokens } from '@economizer/simulation/prompt-size';
import { type Rewrite, unchanged } from '@economizer/simulation/rewrite';
import type { SimulatedTask } from '@economizer/simulation/simulation';
import { entriesIn } from './value';

/**
 * Listings are text in a conversation's first messages. The trace shows which entries really went without their
 * description, and only those get it back. An entry that the task used earns nothing, since it may have needed it.
 */
export function simulate({ task, history }: SimulatedTask, from: string | undefined, to: string | undefined): Rewrite {
  if (from === to) return unchanged;
  const [before, after] = [entriesIn(from), entriesIn(to)];
  let growth = 0;
  for (const { id, tokens } of (task.listings ?? []).flatMap(({ entries }) => entries)) {
    if (task.usedEntries?.includes(id)) continue;
    if (after.has(id)) growth -= tokens;
    else if (tokens === 0) growth += before.get(id) ?? 0;
  }
  if (Math.abs(growth) > plausible.definition) return unchanged;
  return withInjectedTokens(task.turns, growth, history.openingTokens);
}
