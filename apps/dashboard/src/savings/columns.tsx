import type { Figures } from '@economizer/contracts/api/savings';
import { markedCost } from '@economizer/contracts/money';
import { netUsdOf } from '@economizer/ledger/reports/known';
import { type Basis, BasisLabel } from '../parts/card';
import { count, dollars } from '../parts/format';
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
  { head: 'Spend', kind: 'number', cell: (row) => markedCost(row, dollars) },
  labelled('Net saving', 'computed', (row) => dollars(netUsdOf(row))),
  labelled('Still to save', 'upper bound', (row) => dollars(ifPriced(row, row.potential.totalUsd))),
];
