/**
 * Sufficient statistics for Σy/Σx over weighted conversations, and for its variance. Sums add, so repositories pool,
 * and a conversation can be taken out again when it changes.
 */
export interface Ratio {
  n: number;
  /** Weighted by w. */
  x: number;
  y: number;
  /** The part of y that was paid for a cold shared cache. */
  cold: number;
  /** Weighted by w². */
  xx: number;
  xy: number;
  yy: number;
}

export function emptyRatio(): Ratio {
  return { n: 0, x: 0, y: 0, cold: 0, xx: 0, xy: 0, yy: 0 };
}

/** The statistics of one conversation. */
export function observation(weight: number, x: number, y: number, cold = 0): Ratio {
  const [wx, wy] = [weight * x, weight * y];
  return { n: 1, x: wx, y: wy, cold: weight * cold, xx: wx * wx, xy: wx * wy, yy: wy * wy };
}

export function addRatio(total: Ratio, part: Ratio, sign: number): void {
  total.n += sign * part.n;
  total.x += sign * part.x;
  total.y += sign * part.y;
  total.cold += sign * part.cold;
  total.xx += sign * part.xx;
  total.xy += sign * part.xy;
  total.yy += sign * part.yy;
}

export function valueOf(ratio: Ratio): number {
  return ratio.y / ratio.x;
}

/** How many conversations of equal weight the sample is worth. */
export function effectiveSize({ x, xx }: Ratio): number {
  return xx > 0 ? (x * x) / xx : 0;
}

/** The variance of one such conversation, by the delta method. */
export function spreadOf(ratio: Ratio): number {
  const value = valueOf(ratio);
  return Math.max(0, ratio.yy - 2 * value * ratio.xy + value * value * ratio.xx) / ratio.xx;
}
