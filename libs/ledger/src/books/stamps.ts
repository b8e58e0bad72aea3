import { hashOf } from '@economizer/contracts/hash';
import { dayOf } from '@economizer/format/day';

// A page's stamp is the sum of the numbers of the events booked on it. The section has the stamps too, so that a reader
// knows without a query whether what it made of some pages is out of date.

export interface Stamps {
  /** By month: the sum of its pages' stamps. */
  stamps: Record<string, number>;
  /** By page, for the newest few days only. */
  recent: Record<string, number>;
}

const recentDays = 3;

/** The month, and the day, of tasks with no time. */
export const unknownTime = 'unknown';

export const dayPrefix = 'day-';

/** What is kept by actor is split over up to 16 pages, so that each stays small where thousands share a repository. */
export const shardOf = (actor: string | null): string => hashOf(actor).charAt(0);

export const monthOf = (at: number | undefined): string =>
  at === undefined ? unknownTime : dayOf(at).slice(0, 'yyyy-mm'.length);

export function dayPage(at: number | undefined, actor: string | null): string {
  return `${dayPrefix}${at === undefined ? unknownTime : dayOf(at)}/${shardOf(actor)}`;
}

const dayIn = (page: string): string => page.slice(dayPrefix.length, page.indexOf('/'));

export function stampPage(section: Stamps, page: string, seq: number): void {
  const day = dayIn(page);
  const month = day.slice(0, 'yyyy-mm'.length);
  section.stamps[month] = (section.stamps[month] ?? 0) + seq;
  if (day === unknownTime) return;
  const isKnown = page in section.recent;
  section.recent[page] = (section.recent[page] ?? 0) + seq;
  if (isKnown) return;
  // A day that drops out never returns, since there are always enough newer ones. So no stamp here is partial.
  const kept = [...new Set(Object.keys(section.recent).map(dayIn))].sort().slice(-recentDays);
  section.recent = Object.fromEntries(Object.entries(section.recent).filter(([name]) => kept.includes(dayIn(name))));
}

/** The pages of a month that are still being written to: the recent ones from the day `since` on. */
export function openPages({ recent }: Stamps, month: string, since: string): [page: string, stamp: number][] {
  if (month < since.slice(0, month.length)) return [];
  return Object.entries(recent).filter(([page]) => dayIn(page).startsWith(month) && dayIn(page) >= since);
}

/** The sum of the stamps of the month's other pages. */
export function closedStamp(section: Stamps, month: string, since: string): number {
  return openPages(section, month, since).reduce((rest, [, stamp]) => rest - stamp, section.stamps[month] ?? 0);
}
