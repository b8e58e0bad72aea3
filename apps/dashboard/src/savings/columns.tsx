import type { ReactNode } from 'react';
import type { Estimated, Figures } from '@economizer/contracts/api/savings';
import { count } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
import { describeEstimated } from '@economizer/ledger/reports/estimated';
import { netUsdOf } from '@economizer/ledger/reports/known';
import { type Basis, BasisLabel } from '../parts/card';
import type { Column } from '../parts/table';
import { ifPriced } from './headline';

export function labelled<Row>(name: string, basis: Basis, cell: Column<Row>['cell']): Column<Row> {
  const head = (
    <>
      {name} <BasisLabel basis={basis} />
    </>
  );
  return { head, kind: 'number', cell };
}

function amount(usd: number | null, estimated: Estimated): ReactNode {
  return (
    <>
      {shortDollars(usd)}
      {usd !== null && estimated.usd !== 0 && <small className="quiet beside">{describeEstimated(estimated)}</small>}
    </>
  );
}

export function figureColumns(rows: readonly Figures[]): Column<Figures>[] {
  const basis = rows.some(({ computed }) => computed.estimated.usd !== 0) ? 'estimated' : 'computed';
  return [
    { head: 'Tasks', kind: 'number', cell: ({ tasks }) => count(tasks) },
    { head: 'Spend', kind: 'number', cell: (row) => markedCost(row, shortDollars) },
    labelled('Net saving', basis, (row) => amount(netUsdOf(row), row.computed.estimated)),
    labelled('Still to save', 'upper bound', (row) =>
      amount(ifPriced(row, row.potential.totalUsd), row.potential.estimated),
    ),
  ];
}
