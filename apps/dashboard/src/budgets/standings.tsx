import type { ReactNode } from 'react';
import { accountOf } from '@economizer/budgets/accounts';
import { isUnknown } from '@economizer/budgets/spend';
import { notesOn, scopeName, shareText, spentText, type State, stateOf } from '@economizer/budgets/wording';
import type { NamedStanding } from '@economizer/contracts/api/budgets';
import { decimal } from '@economizer/format/csv';
import { shortDollars } from '@economizer/format/money';
import { Badge, Meter, type Tone } from '../parts/card';
import { type Column, PagedTable } from '../parts/table';
import { BudgetActions } from './actions';

const tones: Record<State, Tone> = {
  'cap reached': 'bad',
  over: 'bad',
  'forecast over': 'warn',
  'partly priced': 'warn',
  within: 'good',
};

const dollarColumn = (head: string, usdOf: (row: NamedStanding) => number | undefined): Column<NamedStanding> => ({
  head,
  kind: 'number',
  cell: (row) => shortDollars(usdOf(row)),
  value: (row) => decimal(usdOf(row) ?? null),
});

const columns: Column<NamedStanding>[] = [
  {
    head: 'For',
    kind: 'text',
    cell: (row) => (
      <>
        {scopeName(row)}
        {notesOn(row).map((note) => (
          <p key={note} className="quiet">
            {note}
          </p>
        ))}
      </>
    ),
    value: scopeName,
  },
  { head: 'Kind', cell: ({ cap }) => (cap ? 'cap' : 'warns') },
  dollarColumn('Amount', ({ monthlyUsd }) => monthlyUsd),
  { ...dollarColumn('Spent', (row) => (isUnknown(row) ? undefined : row.spentUsd)), cell: spentText },
  {
    head: 'Used',
    kind: 'number',
    cell: (row) => (
      <>
        {shareText(row)} <Meter share={row.spentUsd / row.monthlyUsd} />
      </>
    ),
    value: shareText,
  },
  dollarColumn('Forecast (estimate)', ({ forecast }) => forecast?.usd),
  dollarColumn('Pessimistic', ({ forecast }) => forecast?.pessimisticUsd),
  { head: 'State', cell: (row) => <Badge tone={tones[stateOf(row)]}>{stateOf(row)}</Badge> },
];

const actions: Column<NamedStanding> = {
  head: 'Actions',
  kind: 'actions',
  cell: (row) => <BudgetActions budget={row} />,
};

interface Props {
  label: string;
  month: string;
  rows: NamedStanding[];
  hasActions?: boolean;
}

export function Standings({ label, month, rows, hasActions = false }: Props): ReactNode {
  return (
    <PagedTable
      label={label}
      rows={rows}
      pageSize={25}
      pageParameter={label.toLowerCase()}
      columns={[...columns, hasActions && actions]}
      keyOf={accountOf}
      filters={{ month }}
      empty={<p className="quiet">No spend to show this month.</p>}
    />
  );
}
