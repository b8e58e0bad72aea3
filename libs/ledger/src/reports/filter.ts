import type { Filter } from '@economizer/contracts/api/savings';
import { modelName } from '@economizer/pricing/names';
import { unknownTime } from '../books/stamps';
import type { Selection } from './table';

/** Both days count. */
export interface Period {
  from: string;
  to: string;
}

/**
 * Undefined for all time. "Since a day" ends `today`, so that a task from a machine whose clock is years ahead is not
 * always recent.
 */
export function periodOf({ month, from, to }: Partial<Filter>, today: string): Period | undefined {
  if (month !== undefined) {
    const days = daysOf(month);
    return { from: from && from > days.from ? from : days.from, to: to && to < days.to ? to : days.to };
  }
  if (from === undefined && to === undefined) return undefined;
  return { from: from ?? '', to: to ?? (from !== undefined && from <= today ? today : '9999-12-31') };
}

function daysOf(month: string): Period {
  const last = new Date(`${month}-01`);
  last.setUTCMonth(last.getUTCMonth() + 1, 0);
  return { from: `${month}-01`, to: `${month}-${last.getUTCDate()}` };
}

/** How much of a month lies within a period. */
export function overlapOf(month: string, period: Period | undefined): 'none' | 'part' | 'all' {
  if (!period) return 'all';
  if (month === unknownTime) return 'none';
  const { from, to } = daysOf(month);
  if (to < period.from || from > period.to) return 'none';
  return from >= period.from && to <= period.to ? 'all' : 'part';
}

/** All of a filter but its repositories. */
export function selectionOf(filter: Partial<Filter>, period: Period | undefined): Selection {
  const { team, workload, agent, actor } = filter;
  const model = filter.model && modelName(filter.model);
  const selection: Selection = {};
  for (const [dimension, wanted] of Object.entries({ team, workload, agent, model })) {
    if (wanted !== undefined)
      selection[dimension as keyof Selection] = (key) => key?.toLowerCase() === wanted.toLowerCase();
  }
  if (actor !== undefined) selection.actor = (key) => key === actor;
  if (period) selection.day = (day) => day !== null && day >= period.from && day <= period.to;
  return selection;
}

type Owner = Partial<Record<'team' | 'workload' | 'agent' | 'actor', string>>;

/** Tests what is not in the books by the same rules. */
export function matcherOf(filter: Owner): (owner: Owner) => boolean {
  const tests = Object.entries(selectionOf(filter, undefined));
  return (owner) => tests.every(([dimension, test]) => test(owner[dimension as keyof Owner] ?? null));
}
