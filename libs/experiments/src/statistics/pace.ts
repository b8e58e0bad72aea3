import { dayMs } from '@economizer/format/day';

/** How fast conversations arrive: a count in which each fades with its age. */
export interface Pace {
  count: number;
  /** The time to which `count` has faded. */
  at: number;
  firstAt: number;
}

const fadeMs = 7 * dayMs;

export const arrivalAt = (at: number, count = 1): Pace => ({ count, at, firstAt: at });

export function addPaces(one: Pace | undefined, other: Pace | undefined): Pace | undefined {
  if (!one || !other) return one ?? other;
  const at = Math.max(one.at, other.at);
  return { count: countAt(one, at) + countAt(other, at), at, firstAt: Math.min(one.firstAt, other.firstAt) };
}

export function countAt(pace: Pace, at: number): number {
  return pace.at >= at ? pace.count : pace.count * Math.exp((pace.at - at) / fadeMs);
}

/** Null beyond ten years. A first hour counts as a whole day, since work comes in bursts. */
export function daysFor(conversations: number, pace: Pace | undefined, now: number): number | null {
  if (!pace) return null;
  const windowMs = fadeMs * (1 - Math.exp(-Math.max(dayMs, now - pace.firstAt) / fadeMs));
  const days = Math.ceil((conversations * windowMs) / dayMs / countAt(pace, now));
  return days >= 0 && days <= 3_650 ? Math.max(1, days) : null;
}
