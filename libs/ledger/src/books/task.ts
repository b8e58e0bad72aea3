import { type Digest, isRemainder, type Turn } from '@economizer/contracts/digest';
import { applicableValues } from '@economizer/levers/applicable';
import type { Pricing } from '@economizer/pricing/prices';
import { isPlaceholder } from '@economizer/pricing/usage';
import type { Simulation, Stage } from '@economizer/simulation/simulation';
import { isEstimated } from '../reports/estimated';
import { unusedTokensOf } from '../tool-tokens';
import { advisedRuns, defaultsFor } from './alternatives';
import { breakDown, type Context } from './breakdown';
import { causeOfMiss, missByMask } from './misses';
import { RowBuilder } from './rows';
import { dearTiersOf } from './tiers';

interface Circumstances {
  /** What the conversation's last prompt held. */
  context?: Context;
  pricing: Pricing;
  simulation: Simulation;
  /** The task with one after another of our levers undone. */
  undone: readonly Stage[];
  /** What `lean` would have set. */
  values: Record<string, string | undefined>;
}

/** Writes one task into every account. Gives the rows, and what its last prompt held. */
export function bookTask(
  task: Digest,
  { context: earlier, pricing, simulation, undone, values }: Circumstances,
): { rows: RowBuilder; context?: Context } {
  const { turns, outcome } = task;
  const rows = new RowBuilder(pricing, {
    team: task.actor.team ?? null,
    actor: task.actor.id,
    workload: task.workload,
    agent: task.agent,
    subscription: task.billing === 'subscription',
  });
  const used = turns.filter((turn) => !isPlaceholder(turn));
  if (!isRemainder(task)) rows.countTask(used[0], task.gaps);
  for (const turn of used) rows.countRequest(turn);
  if (outcome.source === 'reported' && !outcome.success) for (const turn of used) rows.book(turn, 'failedTasks');
  for (const turn of failedTurns(task)) rows.book(turn, 'failedTurns');
  // A conversation that had no chance of the other arm has nothing to be compared with.
  const arm = task.assignment && task.assignment.probability < 1 ? task.assignment.arm : undefined;
  if (arm) for (const turn of used) rows.book(turn, `spent:${arm}`);
  const { history } = simulation.recorded;
  const context = breakDown(turns, earlier, (turn, part, usage) => {
    rows.book(turn, part, usage);
    if (part === 'cacheMisses') rows.book(turn, `miss:${causeOfMiss(task, turn, history)}:${arm ?? 'none'}`, usage);
  });
  const byMask = task.assignment?.arm === 'treatment' && missByMask(task, history, simulation.actual.maskedTokens);
  if (byMask) rows.book(byMask.turn, `miss:ourMask:${arm ?? 'none'}`, byMask.premium);
  for (const { tier, dearer, standard } of dearTiersOf(task)) rows.bookDifference(`tier:${tier}`, dearer, standard);

  for (const { lever, before, after } of undone) rows.bookDifference(`saved:${lever}`, after, before);
  if (Object.keys(task.assignment?.applied.values ?? {}).some(isEstimated)) {
    const atWorst = simulation.stages('undone', { ...simulation.withoutLevers, isPessimistic: true });
    for (const { lever, before, after } of atWorst) rows.bookDifference(`pessimisticSaved:${lever}`, after, before);
  }
  const lean = applicableValues(values, simulation.recorded);
  const defaults = defaultsFor(simulation, lean);
  for (const [kind, name, scenario] of [
    ['potential', 'lean', { values: lean }],
    ['pessimistic', 'lean', { values: lean, isPessimistic: true }],
    ['defaults', 'defaults', { values: defaults }],
    ['pessimisticDefaults', 'defaults', { values: defaults, isPessimistic: true }],
  ] as const) {
    for (const { lever, before, after } of simulation.stages(name, scenario))
      rows.bookDifference(`${kind}:${lever}`, before, after);
  }
  for (const advised of advisedRuns(simulation, values))
    rows.bookDifference(`advice:${advised.text}`, turns, advised.turns);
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
