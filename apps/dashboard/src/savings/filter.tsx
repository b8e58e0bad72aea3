import type { ReactNode } from 'react';
import { type Filter, listTotals } from '@economizer/contracts/api/savings';
import { useAddress } from '../parts/address';
import { Empty } from '../parts/card';
import { Choice } from '../parts/filters';
import { useRoute } from '../server/queries';
import { FirstSteps } from './first-steps';
import { PeriodChoice, usePeriod } from './period';

/** What a report can be limited to by name, with the labels. */
export const named = { team: 'Team', agent: 'Agent', model: 'Model', workload: 'Workload', actor: 'Actor' };
type Named = keyof typeof named;

/** The filter that the address names. */
export function useFilter(repos = '*'): Filter {
  const address = useAddress();
  return { repos, ...Object.fromEntries(Object.keys(named).map((name) => [name, address.get(name)])), ...usePeriod() };
}

/** In place of a report that has nothing in it. */
export function NothingSpent({ filter: { repos, ...filter } }: { filter: Filter }): ReactNode {
  return Object.values(filter).some(Boolean) ? (
    <Empty title="No task matches">Widen the filters.</Empty>
  ) : (
    <FirstSteps />
  );
}

function NamedChoice({ by, keys = [] }: { by: Named; keys?: string[] }): ReactNode {
  const chosen = useAddress().get(by);
  const options = [['', `All ${by}s`] as const, ...keys.map((key) => [key, key] as const)];
  return (keys.length > 1 || chosen) && <Choice label={named[by]} name={by} options={options} />;
}

export function GroupChoice({ by, repos }: { by: Named; repos: string }): ReactNode {
  const { data } = useRoute(listTotals, { query: { repos, by, limit: 200 } });
  return <NamedChoice by={by} keys={data?.rows.flatMap(({ key }) => key ?? [])} />;
}

/** The other filters are set by a row of the totals, and show here while they apply. */
export function Filters({
  repos = '*',
  offered = ['team', 'agent'],
}: {
  repos?: string;
  offered?: Named[];
}): ReactNode {
  return (
    <>
      {(Object.keys(named) as Named[]).map((by) =>
        offered.includes(by) ? <GroupChoice key={by} by={by} repos={repos} /> : <NamedChoice key={by} by={by} />,
      )}
      <PeriodChoice />
    </>
  );
}
