/** The size at which intervals are tightest: about 1,000 conversations at an even split, or 2,800 at 90 to 10. */
const tunedSize = 250;

/**
 * The half-width of a two-sided confidence sequence for a difference of means whose variance is `spread / size`. It is
 * Robbins's normal-mixture boundary with an estimated variance: an asymptotic confidence sequence.
 */
export function radius(spread: number, size: number, alpha: number): number {
  const logTerm = -2 * Math.log(alpha);
  const mixed = (size * (logTerm + Math.log(logTerm + 1))) / tunedSize;
  return Math.sqrt((spread / size) * (1 + 1 / mixed) * (Math.log(mixed + 1) + logTerm));
}

/** The size at which the half-width has shrunk to `target`, to within 1%. */
export function sizeFor(target: number, spreadAt: (size: number) => number, alpha: number): number {
  let size = 1;
  while (radius(spreadAt(size), size, alpha) > target) size *= 1.01;
  return size;
}
