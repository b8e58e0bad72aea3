import type { Figures } from '@economizer/contracts/api/savings';
import { count } from '@economizer/format/figures';
import { markedCost, shortDollars } from '@economizer/format/money';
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

export const figureColumns: Column<Figures>[] = [
  { head: 'Tasks', kind: 'number', cell: ({ tasks }) => count(tasks) },
  { head: 'Spend', kind: 'number', cell: (row) => markedCost(row, shortDollars) },
  labelled('Net saving', 'computed', (row) => shortDollars(netUsdOf(row))),
  labelled('Still to save', 'upper bound', (row) => shortDollars(ifPriced(row, row.potential.totalUsd))),
];
