import type { ReactNode } from 'react';
import { type Filter, listTotals } from '@economizer/contracts/api/savings';
import { dayMs, dayOf } from '@economizer/format/day';
import { useAddress, useNumber } from '../parts/address';
import { Choice } from '../parts/filters';
import { useRoute } from '../server/queries';

const longestPeriod = 3_650;

function firstOfLast(days: number): string {
  return dayOf(Date.now() - (Math.min(days, longestPeriod) - 1) * dayMs);
}

/** The period, team and agent that the address names. */
export function useFilter(repos = '*'): Filter {
  const address = useAddress();
  const days = useNumber('days');
  return { repos, team: address.get('team'), agent: address.get('agent'), from: days ? firstOfLast(days) : undefined };
}

function GroupChoice({ by, label, all }: { by: 'team' | 'agent'; label: string; all: string }): ReactNode {
  const keys = useRoute(listTotals, { query: { by, limit: 200 } }).data?.rows.flatMap(({ key }) => key ?? []) ?? [];
  const chosen = useAddress().get(by);
  const options = [['', all] as const, ...keys.map((key) => [key, key] as const)];
  return (keys.length > 1 || chosen) && <Choice label={label} name={by} options={options} />;
}

const periods = [
  ['', 'All time'] as const,
  ...[7, 30, 90, 365].map((days) => [`${days}`, `Last ${days} days`] as const),
];

export function Filters(): ReactNode {
  return (
    <>
      <GroupChoice by="team" label="Team" all="All teams" />
      <GroupChoice by="agent" label="Agent" all="All agents" />
      <Choice label="Period" name="days" options={periods} />
    </>
  );
}
