import type { Figures, Group, Grouping, Misses, Spending } from '@economizer/contracts/api/savings';
import { cacheFields } from '@economizer/contracts/cache-fields';
import { gapNotes } from '@economizer/contracts/gaps';
import type { Unpriced } from '@economizer/contracts/prices';
import { PriceChecks } from '@economizer/pricing/notes';
import { estimatedPart } from './estimated';
import { type Amounts, checkOf, type Line, type Measure } from './lines';
import { missesOf } from './misses';

export function summarise(lines: readonly Line[]): Figures & { spending: Spending; misses: Misses } {
  const amounts = sumOf(lines);
  const usd = (measure: Measure): number => amounts[measure] ?? 0;
  const explained = usd('prefix') + usd('reads') + usd('toolOutput') + usd('modelOutput') + usd('cacheMisses');
  const spending = {
    prefixUsd: usd('prefix'),
    readsUsd: usd('reads'),
    toolOutputUsd: usd('toolOutput'),
    messagesUsd: usd('total') - explained,
    modelOutputUsd: usd('modelOutput'),
    cacheMissesUsd: usd('cacheMisses'),
    failedTasksUsd: usd('failedTasks'),
    ownCallsUsd: usd('ownCalls'),
  };
  return { ...figuresOf(amounts), spending, misses: missesOf(amounts) };
}

/** Sorts in place: days and months in order, with tasks of unknown time last; any other grouping by cost. */
export function inOrder(lines: Line[], by: Grouping): Line[] {
  const byKey = ({ [by]: a }: Line, { [by]: b }: Line): number => (b === null || (a !== null && a < b) ? -1 : 1);
  if (by === 'day' || by === 'month') return lines.sort(byKey);
  return lines.sort((a, b) => (b.amounts.total ?? 0) - (a.amounts.total ?? 0) || byKey(a, b));
}

export function groupOf(line: Line, by: Grouping): Group {
  return { key: line[by], ...figuresOf(line.amounts) };
}

/** What is missing from the total of these lines, or approximate in it. */
export function caveatsOf(lines: readonly Line[]): { unpriced: Unpriced[]; notes: string[] } {
  const checks = new PriceChecks();
  for (const line of lines) checks.add(checkOf(line));
  const gaps = accountsOfKind(sumOf(lines), 'gap');
  return { unpriced: checks.unpriced(), notes: [...gapNotes(gaps), ...checks.notes()] };
}

export function sumOf(lines: readonly Pick<Line, 'amounts'>[]): Amounts {
  const total: Record<string, number> = {};
  for (const { amounts } of lines) {
    for (const measure in amounts) total[measure] = (total[measure] ?? 0) + (amounts[measure as Measure] ?? 0);
  }
  return total;
}

/** The dollars of the accounts of one kind, by the rest of their names: `saved:cache` is `cache` among `saved`. */
export function accountsOfKind(amounts: Amounts, kind: string): Record<string, number> {
  const found = Object.entries(amounts).filter(([account]) => account.startsWith(`${kind}:`));
  return Object.fromEntries(found.map(([account, usd = 0]) => [account.slice(kind.length + 1), usd]));
}

export const totalOf = (byLever: Record<string, number>): number =>
  Object.values(byLever).reduce((all, usd) => all + usd, 0);

const onlyInSummaryOrPlan =
  /^(prefix|reads|toolOutput|cacheMisses|modelOutput|failedTasks|spent|miss|tier|defaults|pessimisticDefaults|advice|gap|check)(:|$)/;

export const isInFigures = (measure: string): boolean => !onlyInSummaryOrPlan.test(measure);

export function figuresOf(amounts: Amounts): Figures {
  const { skills: textUsd = 0, ...saved } = accountsOfKind(amounts, 'saved');
  const potential = accountsOfKind(amounts, 'potential');
  const of = (measure: Measure): number => amounts[measure] ?? 0;
  const nonePriced = of('unpricedRequests') > 0 && of('unpricedRequests') === of('requests');
  return {
    tasks: of('tasks'),
    requests: of('requests'),
    tokens: {
      input: of('input'),
      cacheRead: of('cacheRead'),
      cacheWrite: of('cacheWrite') + of('cacheWrite1h'),
      output: of('output'),
    },
    cacheWrite1hTokens: of('cacheWrite1h'),
    costUsd: nonePriced ? null : of('total'),
    meteredUsd: of('total') - of('subscription'),
    subscriptionUsd: of('subscription'),
    reportedUsd: of('reported'),
    unpricedRequests: of('unpricedRequests'),
    unpricedOwnTokens: of('unpricedOwnTokens'),
    computed: {
      byLever: saved,
      toolsUsd: of('saved:tools'),
      ...cacheFields.computed(saved),
      injectedUsd: 0 - textUsd,
      ownCallsUsd: of('ownCalls'),
      netUsd: totalOf(saved) + textUsd - of('ownCalls'),
      estimated: estimatedPart(saved, accountsOfKind(amounts, 'pessimisticSaved')),
    },
    potential: {
      byLever: potential,
      unusedToolsUsd: of('unusedTools'),
      ...cacheFields.potential(potential),
      failedTurnsUsd: of('failedTurns'),
      totalUsd: of('unusedTools') + totalOf(potential) + of('failedTurns'),
      estimated: estimatedPart(potential, accountsOfKind(amounts, 'pessimistic')),
    },
  };
}
