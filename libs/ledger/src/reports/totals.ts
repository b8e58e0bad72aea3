import type { Figures, Filter, Group, Grouping, Spending } from '@economizer/contracts/api/savings';
import { type Amounts, indexOf, type Line, type Measure, noAmounts } from './lines';

export function matchesFilter(line: Line, { team, agent, model, from, to }: Omit<Filter, 'repos'>): boolean {
  if (from !== undefined && (line.day === null || line.day < from)) return false;
  if (to !== undefined && (line.day === null || line.day > to)) return false;
  return same(line.team, team) && same(line.agent, agent) && same(line.model, model);
}

function same(value: string | null, wanted: string | undefined): boolean {
  return wanted === undefined || value?.toLowerCase() === wanted.toLowerCase();
}

export function summarise(lines: readonly Line[]): Figures & { spending: Spending } {
  const amounts = sum(lines);
  const usd = (measure: Measure): number => amounts[indexOf[measure]] ?? 0;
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
  return { ...figuresOf(amounts), spending };
}

/** Days and months in order, with tasks of unknown time last; any other grouping by cost. */
export function groupsOf(lines: readonly Line[], by: Grouping): Group[] {
  const groups = [...grouped(lines, by)].map(([key, members]) => ({ key, ...figuresOf(sum(members)) }));
  const byKey = ({ key: a }: Group, { key: b }: Group): number => (b === null || (a !== null && a < b) ? -1 : 1);
  if (by === 'day' || by === 'month') return groups.sort(byKey);
  return groups.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || byKey(a, b));
}

export function unpricedModels(lines: readonly Line[]): { model: string; tokens: number }[] {
  const unpriced = lines.filter(({ amounts }) => amounts[indexOf.unpricedTokens]);
  return [...grouped(unpriced, 'model')]
    .map(([model, members]) => ({ model: model ?? '', tokens: sum(members)[indexOf.unpricedTokens] ?? 0 }))
    .sort((a, b) => b.tokens - a.tokens);
}

function grouped(lines: readonly Line[], by: Grouping): Map<string | null, Line[]> {
  const groups = new Map<string | null, Line[]>();
  for (const line of lines) if (!groups.get(line[by])?.push(line)) groups.set(line[by], [line]);
  return groups;
}

function sum(lines: readonly Line[]): Amounts {
  const total = noAmounts();
  // One lifetime is served to a repository's agent for weeks, so a day on which the other would have won is no loss.
  const otherLifetime = new Map<string, number>();
  for (const { amounts, repository, agent } of lines) {
    for (let index = 0; index < total.length; index++) total[index] = (total[index] ?? 0) + (amounts[index] ?? 0);
    const gain = amounts[indexOf.otherLifetime];
    if (!gain) continue;
    const served = `${repository}\n${agent ?? ''}`;
    otherLifetime.set(served, (otherLifetime.get(served) ?? 0) + gain);
  }
  total[indexOf.otherLifetime] = [...otherLifetime.values()].reduce((all, gain) => all + Math.max(0, gain), 0);
  return total;
}

function figuresOf(amounts: Amounts): Figures {
  const of = (measure: Measure): number => amounts[indexOf[measure]] ?? 0;
  const nonePriced = of('unpricedRequests') > 0 && of('unpricedRequests') === of('requests');
  return {
    tasks: of('tasks'),
    requests: of('requests'),
    tokens: { input: of('input'), cacheRead: of('cacheRead'), cacheWrite: of('cacheWrite'), output: of('output') },
    cacheWrite1hTokens: of('cacheWrite1h'),
    costUsd: nonePriced ? null : of('total'),
    meteredUsd: of('total') - of('subscription'),
    subscriptionUsd: of('subscription'),
    unpricedRequests: of('unpricedRequests'),
    unpricedOwnTokens: of('unpricedOwnTokens'),
    computed: {
      toolsUsd: of('savedByTools'),
      cacheUsd: of('savedByCache'),
      injectedUsd: of('injected'),
      ownCallsUsd: of('ownCalls'),
      netUsd: of('savedByTools') + of('savedByCache') - of('injected') - of('ownCalls'),
    },
    potential: {
      unusedToolsUsd: of('unusedTools'),
      cacheLifetimeUsd: of('otherLifetime'),
      failedTurnsUsd: of('failedTurns'),
      totalUsd: of('unusedTools') + of('otherLifetime') + of('failedTurns'),
    },
  };
}
