/** How often each whole number was seen, in rising order of value. */
export type Histogram = [value: number, count: number][];

/** Exact below 1,000; three significant digits above, so that a histogram stays small whatever it is fed. */
function binOf(value: number): number {
  return value < 1_000 ? value : Number(value.toPrecision(3));
}

/** Adds a value in place, or with -1 takes it back. */
export function tick(histogram: Histogram, value: number, times: 1 | -1): void {
  const bin = binOf(value);
  const after = histogram.findIndex(([each]) => each >= bin);
  const at = after < 0 ? histogram.length : after;
  const before = histogram[at]?.[0] === bin ? histogram[at][1] : 0;
  const now: Histogram = before + times > 0 ? [[bin, before + times]] : [];
  histogram.splice(at, before > 0 ? 1 : 0, ...now);
}

export function sizeOf(histogram: Histogram): number {
  return histogram.reduce((sum, [, count]) => sum + count, 0);
}

/** Interpolates linearly between the two nearest ranks, as NumPy does by default. 0 for an empty histogram. */
export function percentileOf(histogram: Histogram, percentile: number): number {
  const rank = ((sizeOf(histogram) - 1) * percentile) / 100;
  const lower = valueAt(histogram, Math.floor(rank));
  return lower + (rank - Math.floor(rank)) * (valueAt(histogram, Math.ceil(rank)) - lower);
}

function valueAt(histogram: Histogram, rank: number): number {
  let passed = 0;
  return histogram.find(([, count]) => (passed += count) > rank)?.[0] ?? 0;
}
