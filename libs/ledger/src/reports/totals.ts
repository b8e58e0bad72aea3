import type { Figures, Filter, Group, Grouping, Misses, Spending } from '@economizer/contracts/api/savings';
import { cacheFields } from '@economizer/contracts/cache-fields';
import { type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import type { Unpriced } from '@economizer/contracts/prices';
import { modelName } from '@economizer/pricing/names';
import { PriceChecks } from '@economizer/pricing/notes';
import { addGaps } from '../books/page';
import { estimatedPart } from './estimated';
import type { Amounts, Line, Measure } from './lines';
import { missesOf } from './misses';

/** "Since a day" ends `today`, so that a task from a machine whose clock is years ahead is not always recent. */
export function lineFilter(filter: Omit<Filter, 'repos'>, today: string): (line: Line) => boolean {
  const { team, agent, from } = filter;
  const to = filter.to ?? (from !== undefined && from <= today ? today : undefined);
  const model = filter.model && modelName(filter.model);
  return (line) => {
    if (from !== undefined && (line.day === null || line.day < from)) return false;
    if (to !== undefined && (line.day === null || line.day > to)) return false;
    return same(line.team, team) && same(line.agent, agent) && same(line.model, model);
  };
}

function same(value: string | null, wanted: string | undefined): boolean {
  return wanted === undefined || value?.toLowerCase() === wanted.toLowerCase();
}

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

/** Days and months in order, with tasks of unknown time last; any other grouping by cost. */
export function groupsOf(lines: readonly Line[], by: Grouping): Group[] {
  const groups = [...grouped(lines, by)].map(([key, members]) => ({ key, ...figuresOf(sumOf(members)) }));
  const byKey = ({ key: a }: Group, { key: b }: Group): number => (b === null || (a !== null && a < b) ? -1 : 1);
  if (by === 'day' || by === 'month') return groups.sort(byKey);
  return groups.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || byKey(a, b));
}

/** What is missing from the total of these lines, or approximate in it. */
export function caveatsOf(lines: readonly Line[]): { unpriced: Unpriced[]; notes: string[] } {
  const checks = new PriceChecks();
  const gaps: GapCounts = {};
  for (const line of lines) {
    checks.add(line.check);
    if (line.gaps) addGaps(gaps, line.gaps);
  }
  return { unpriced: checks.unpriced(), notes: [...gapNotes(gaps), ...checks.notes()] };
}

export function grouped(lines: readonly Line[], by: Grouping): Map<string | null, Line[]> {
  const groups = new Map<string | null, Line[]>();
  for (const line of lines) if (!groups.get(line[by])?.push(line)) groups.set(line[by], [line]);
  return groups;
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

function figuresOf(amounts: Amounts): Figures {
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
