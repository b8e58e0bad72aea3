import type { ReactNode } from 'react';
import type { ContextPoint } from '@economizer/contracts/api/conversations';
import { compact, count } from '@economizer/format/figures';
import { localTime } from '@economizer/format/time';
import { describeEvents } from '@economizer/ledger/turns/wording';
import { Chart } from '../charts/chart';
import { Card } from '../parts/card';
import { PagedTable } from '../parts/table';

function titleOf(point: ContextPoint | undefined): string {
  if (!point) return '';
  const time = point.at === null ? '' : `, ${localTime(point.at)}`;
  return `Turn ${point.turn}${time}. ${describeEvents(point)}`;
}

/** Turns are evenly spaced: on a scale of time, one night's pause would squeeze all the work into a line. */
export function ContextChart({ points }: { points: ContextPoint[] }): ReactNode {
  const before = (has: (point: ContextPoint) => unknown): number[] => points.filter(has).map(({ turn }) => turn - 0.5);
  const [first, last] = [points[0]?.at, points.at(-1)?.at];
  const span = first && last ? `, from ${localTime(first)} to ${localTime(last)}` : '';
  return (
    <Card title="Context over time" note={`The tokens in each turn's prompt${span}.`}>
      <Chart
        label="Context over time"
        shape="area"
        points={points}
        x={({ turn }) => turn}
        xTick={(turn) => (turn === '0' ? 'Turn' : turn)}
        xTitle={(turn) => titleOf(points.find((point) => point.turn === Number(turn)))}
        series={[
          { name: 'Context', colour: 'main', value: ({ contextTokens }) => contextTokens },
          {
            name: 'Cache miss',
            colour: 'bad',
            isDots: true,
            value: (point) => (point.miss ? point.contextTokens : null),
          },
        ]}
        lines={[
          { name: 'Pause of 5 minutes or more', style: 'band', at: before(({ pauseMs }) => pauseMs) },
          { name: 'Compaction', style: 'dashed', at: before(({ compaction }) => compaction) },
        ]}
        format={count}
        yTick={compact}
      />
    </Card>
  );
}

/** What the chart marks, in words. */
export function ContextEvents({ points }: { points: ContextPoint[] }): ReactNode {
  const events = points.filter(describeEvents);
  if (events.length === 0) return null;
  return (
    <Card title="Pauses, compactions and misses">
      <PagedTable
        label="Pauses, compactions and misses"
        rows={events}
        pageSize={10}
        pageParameter="eventsPage"
        columns={[
          { head: 'Turn', kind: 'number', cell: ({ turn }) => count(turn) },
          { head: 'What happened', kind: 'text', cell: describeEvents },
          { head: 'Time', cell: ({ at }) => localTime(at ?? undefined) },
          { head: 'Context', kind: 'number', cell: ({ contextTokens }) => count(contextTokens) },
        ]}
      />
    </Card>
  );
}
