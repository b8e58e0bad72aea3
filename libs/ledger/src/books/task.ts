import type { Digest, Turn } from '@economizer/contracts/digest';
import type { Pricing } from '@economizer/pricing/prices';
import { isPlaceholder } from '@economizer/pricing/usage';
import type { Simulation, Stage } from '@economizer/simulation/simulation';
import { unusedTokensOf } from '../tool-tokens';
import { breakDown, type Context } from './breakdown';
import { RowBuilder } from './rows';

interface Circumstances {
  /** What the conversation's last prompt held. */
  context?: Context;
  pricing: Pricing;
  simulation: Simulation;
  /** The task with one after another of our levers undone. */
  undone: readonly Stage[];
  /** What `lean` would have set. */
  values: Record<string, string>;
}

/** Writes one task into every account. Gives the rows, and what its last prompt held. */
export function bookTask(
  task: Digest,
  { context: earlier, pricing, simulation, undone, values }: Circumstances,
): { rows: RowBuilder; context?: Context } {
  const { turns, outcome } = task;
  const rows = new RowBuilder(pricing, {
    team: task.actor.team ?? null,
    agent: task.agent,
    subscription: task.billing === 'subscription',
  });
  const used = turns.filter((turn) => !isPlaceholder(turn));
  rows.countTask(used[0], task.gaps);
  for (const turn of used) rows.countRequest(turn);
  if (outcome.source === 'reported' && !outcome.success) for (const turn of used) rows.book(turn, 'failedTasks');
  for (const turn of failedTurns(task)) rows.book(turn, 'failedTurns');
  const context = breakDown(turns, earlier, (turn, part, usage) => rows.book(turn, part, usage));

  for (const { lever, before, after } of undone) rows.bookDifference(`saved:${lever}`, after, before);
  for (const [kind, isPessimistic] of [
    ['potential', false],
    ['pessimistic', true],
  ] as const) {
    for (const { lever, before, after } of simulation.stages('lean', { values, isPessimistic })) {
      rows.bookDifference(`${kind}:${lever}`, before, after);
    }
  }
  const maskedTokens = simulation.actual.maskedTokens + unusedTokensOf(task);
  rows.bookDifference('unusedTools', turns, simulation.run('unused tools', { maskedTokens }) ?? turns);
  return { rows, context };
}

/** Turns whose every call was refused, or failed without being a check: a failing test is work, not waste. */
function failedTurns({ turns, steps }: Digest): Turn[] {
  // Steps count requests, so they cannot be matched with merged turns.
  if (turns.some(({ requests = 1 }) => requests > 1)) return [];
  const wasted = new Array<boolean | undefined>(turns.length);
  for (const { turn, status, invocations } of steps) {
    const failed = status === 'refused' || (status === 'failed' && !invocations?.some(({ role }) => role === 'check'));
    wasted[turn] = failed && (wasted[turn] ?? true);
  }
  return turns.filter((_, index) => wasted[index]);
}
