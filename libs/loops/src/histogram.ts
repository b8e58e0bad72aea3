/** How often each whole number was seen. Such keys are listed in rising order. */
export type Histogram = Record<number, number>;

/** Exact below 1,000; three significant digits above, so that a histogram stays small whatever it is fed. */
function binOf(value: number): number {
  return value < 1_000 ? value : Number(value.toPrecision(3));
}

/** Adds a value in place, or with -1 takes it back. */
export function addValue(histogram: Histogram, value: number, times: 1 | -1): void {
  const bin = binOf(value);
  const count = (histogram[bin] ?? 0) + times;
  if (count > 0) histogram[bin] = count;
  else Reflect.deleteProperty(histogram, bin);
}

export function sizeOf(histogram: Histogram): number {
  return Object.values(histogram).reduce((sum, count) => sum + count, 0);
}

/** Interpolates linearly between the two nearest ranks, as NumPy does by default. 0 for an empty histogram. */
export function percentileOf(histogram: Histogram, percentile: number): number {
  const rank = ((sizeOf(histogram) - 1) * percentile) / 100;
  const lower = valueAt(histogram, Math.floor(rank));
  return lower + (rank - Math.floor(rank)) * (valueAt(histogram, Math.ceil(rank)) - lower);
}

function valueAt(histogram: Histogram, rank: number): number {
  let passed = 0;
  return Number(Object.entries(histogram).find(([, count]) => (passed += count) > rank)?.[0] ?? 0);
}
