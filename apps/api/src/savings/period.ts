import type { Filter } from '@economizer/contracts/api/savings';
import { dayOf } from '@economizer/format/day';
import { type Period, periodOf } from '@economizer/ledger/reports/filter';
import { Problem } from '../http/problem';

/** Days that are given the wrong way round are refused, since an empty report would read as nothing spent. */
export function checkedPeriod(filter: Partial<Filter>): Period | undefined {
  const { from, to } = filter;
  if (from && to && from > to) throw new Problem(400, `The first day, ${from}, is after the last, ${to}.`);
  return periodOf(filter, dayOf(Date.now()));
}
