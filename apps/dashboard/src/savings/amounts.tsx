import type { ReactNode } from 'react';
import type { Filter } from '@economizer/contracts/api/savings';
import { wholePercent } from '@economizer/format/figures';
import { shortDollars } from '@economizer/format/money';
import { ownCallsUsdOf } from '@economizer/ledger/reports/known';
import { basisOf, estimateNote, markedTitle } from '@economizer/ledger/reports/estimated';
import { describeMisses } from '@economizer/ledger/reports/misses';
import { Card, Empty, Meter } from '../parts/card';
import { TextTable } from '../parts/table';
import type { Summary } from './headline';

type Amount = [name: string, usd: number | null];

/** Each bar is its amount's share of `whole`. */
function Amounts({ of, whole, shares }: { of: Amount[]; whole: number | null; shares?: boolean }): ReactNode {
  if (whole === null) return <Empty title="Unknown">None of these requests has a price.</Empty>;
  return (
    <ul className="amounts">
      {of.map(([name, usd]) => (
        <li key={name} className={(usd ?? 0) < 0 ? 'negative' : undefined}>
          <span>{name}</span>
          <span className="number">
            {usd === 0 ? <span className="quiet">none found</span> : shortDollars(usd)}{' '}
            {shares && !!usd && whole > 0 && <span className="quiet share">{wholePercent(usd / whole)}</span>}
          </span>
          <Meter share={whole > 0 ? Math.abs(usd ?? 0) / whole : 0} />
        </li>
      ))}
    </ul>
  );
}

export function Spending({ summary: { spending, costUsd } }: { summary: Summary }): ReactNode {
  const parts: [name: string, usd: number][] = [
    ['System prompt and tool definitions', spending.prefixUsd],
    ['File reads', spending.readsUsd],
    ['Other tool output', spending.toolOutputUsd],
    ['Earlier messages, sent again', spending.messagesUsd],
    ['Model output', spending.modelOutputUsd],
    ['Cache misses', spending.cacheMissesUsd],
  ];
  const note =
    spending.failedTasksUsd > 0 && `${shortDollars(spending.failedTasksUsd)} of it went on tasks reported as failed.`;
  return (
    <Card title="Where the money goes" basis="computed" note={note}>
      <Amounts of={parts.sort((a, b) => b[1] - a[1])} whole={costUsd} shares />
    </Card>
  );
}

export function Levers({ summary }: { summary: Summary }): ReactNode {
  const { computed, potential, costUsd } = summary;
  const ownUsd = ownCallsUsdOf(summary);
  const saved: Amount[] = [
    ...Object.entries({ tools: 0, ...computed.byLever }).map(([lever, usd]): Amount => [
      markedTitle(lever, computed.estimated),
      usd,
    ]),
    ['Text that we added', -computed.injectedUsd],
    ['Our own model calls', ownUsd && -ownUsd],
  ];
  const left: Amount[] = [
    ['Tools offered and never called', potential.unusedToolsUsd],
    ...Object.entries(potential.byLever).map(([lever, usd]): Amount => [markedTitle(lever, potential.estimated), usd]),
    ['Turns whose every call failed', potential.failedTurnsUsd],
  ];
  const largest = costUsd === null ? null : Math.max(...[...saved, ...left].map(([, usd]) => Math.abs(usd ?? 0)));
  return (
    <div className="columns">
      <Card
        title="What the levers saved"
        basis={basisOf(computed.estimated)}
        note={`Skills and the loop guard show only in the measured saving. ${computed.estimated.usd ? estimateNote : ''}`}
      >
        <Amounts of={saved} whole={largest} />
      </Card>
      <Card
        title="What could still be saved"
        basis="upper bound"
        note={`With hindsight. Tools count only where a trace says which were offered. ${potential.estimated.usd ? estimateNote : ''}`}
      >
        <Amounts of={left} whole={largest} />
      </Card>
    </div>
  );
}

export function Misses({ summary: { misses, costUsd }, filter }: { summary: Summary; filter: Filter }): ReactNode {
  if (!costUsd || misses.length === 0) return null;
  const table = describeMisses(misses, costUsd);
  return (
    <Card title={table.title} basis="computed" note={table.note}>
      <TextTable {...table} filters={filter} />
    </Card>
  );
}
