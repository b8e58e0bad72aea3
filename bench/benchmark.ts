/** One measured figure, beside the baseline that the same run measured. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  baseline?: { what: string; value: number };
  /** The bound that the figure, or its ratio to the baseline where it has one, must keep. */
  mustReach?: { atLeast: number } | { atMost: number };
}

/** The default export of a file `bench/NAME.bench.ts`. */
export interface Benchmark {
  /** Left out of a bare `npm run bench`, because it takes many minutes or downloads its inputs. */
  onRequest?: boolean;
  run(): Promise<Figure[]>;
}

/** Thrown by a benchmark whose inputs this machine lacks; the message says which. */
export class Skipped extends Error {}

export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? NaN;
}

export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
