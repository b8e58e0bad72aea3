import type { ReactNode } from 'react';
import { type Filter, type Group, largestPage, listTotals } from '@economizer/contracts/api/savings';
import { dayMs, dayOf } from '@economizer/format/day';
import { plural } from '@economizer/format/plural';
import { axisDollars, shortDollars } from '@economizer/format/money';
import { periodName } from '@economizer/format/time';
import { basisOf, describeEstimated } from '@economizer/ledger/reports/estimated';
import { netUsdOf } from '@economizer/ledger/reports/known';
import { Chart } from '../charts/chart';
import { Card, Empty } from '../parts/card';
import { Loaded } from '../server/loaded';
import { useRoute } from '../server/queries';

/** Beyond this many days, a bar stands for a month. */
const mostDays = 120;
const mostMonths = 120;

/** Every day or month from the first to the last, so that a gap shows as one. */
function periodsOf(days: Group[]): { period: string; groups: Group[] }[] {
  const [first, last] = [Date.parse(days[0]?.key ?? ''), Date.parse(days.at(-1)?.key ?? '')];
  const length = last - first > mostDays * dayMs ? 'yyyy-mm'.length : undefined;
  const periods = new Map<string, Group[]>();
  for (let at = Math.max(first, last - mostMonths * 31 * dayMs); at <= last; at += dayMs)
    periods.set(dayOf(at).slice(0, length), []);
  for (const day of days) periods.get(day.key?.slice(0, length) ?? '')?.push(day);
  return Array.from(periods, ([period, groups]) => ({ period, groups }));
}

/** Null where none of the groups has a known amount. */
function sumOf(groups: Group[], amount: (group: Group) => number | null): number | null {
  const known = groups.flatMap((group) => amount(group) ?? []);
  return groups.length > 0 && known.length === 0 ? null : known.reduce((sum, each) => sum + each, 0);
}

export function SpendChart({ filter }: { filter: Filter }): ReactNode {
  const totals = useRoute(listTotals, { query: { ...filter, by: 'day', limit: largestPage } });
  const isDrawn = ({ key }: Group): boolean => key !== null && key <= dayOf(totals.dataUpdatedAt);
  const { rows: all = [] } = totals.data ?? {};
  const undrawn = all.filter((row) => !isDrawn(row));
  const partial = all.filter((row) => isDrawn(row) && row.unpricedRequests > 0);
  const tasks = undrawn.reduce((sum, row) => sum + row.tasks, 0);
  const usd = sumOf(undrawn, ({ costUsd }) => costUsd);
  const estimated = (figure: 'usd' | 'pessimisticUsd'): number =>
    sumOf(all.filter(isDrawn), ({ computed }) => computed.estimated[figure]) ?? 0;
  const part = { usd: estimated('usd'), pessimisticUsd: estimated('pessimisticUsd') };
  const notes = [
    tasks > 0
      ? `Not drawn: ${plural(tasks, 'task')} with no recorded time or a future one, ${shortDollars(usd)}.`
      : 'Days are in UTC.',
    partial.length > 0 && `Unpriced requests are missing from ${plural(partial.length, 'day')}.`,
    part.usd !== 0 && `Net saving: ${describeEstimated(part)}.`,
  ];
  return (
    <Card title="Spend over time" note={notes.filter(Boolean).join(' ')}>
      <Loaded query={totals}>
        {({ rows }) => {
          const days = rows.filter(isDrawn);
          if (days.every(({ costUsd }) => costUsd === null))
            return <Empty title="Nothing to draw">None of these tasks has both a time and a price.</Empty>;
          return (
            <Chart
              label="Spend over time"
              shape="bars"
              points={periodsOf(days)}
              x={({ period }) => period}
              xTick={periodName}
              xTitle={String}
              series={[
                { name: 'Spend', colour: 'muted', value: ({ groups }) => sumOf(groups, ({ costUsd }) => costUsd) },
                {
                  name: `Net saving (${basisOf(part)})`,
                  colour: 'main',
                  value: ({ groups }) => sumOf(groups, netUsdOf),
                },
              ]}
              format={shortDollars}
              yTick={axisDollars}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
