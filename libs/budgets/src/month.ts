import { dayOf } from '@economizer/format/day';

/** The calendar month in UTC, as `2026-01`. */
export const monthOf = (at: number): string => dayOf(at).slice(0, 7);

/** When the next month begins. */
export function monthEnd(at: number): number {
  const date = new Date(at);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}
