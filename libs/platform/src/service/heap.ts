import { constants, type NodeGCPerformanceDetail, type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** The garbage that may gather between two full collections. Each costs as much as some tens of tasks. */
const slackBytes = 32_000_000;
/** Keeps the cost of collecting in proportion, however large the heap. */
const leastPercent = 20;

/** With memory to spare, V8 lets the heap grow to four times what is live, and it takes another bound only as a share. */
function boundGrowth(): void {
  const percent = Math.round((100 * slackBytes) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.max(leastPercent, percent)}`);
}

export function tuneCollector(): void {
  // Little survives a young collection, so its helper threads only add to the pause.
  setFlagsFromString('--no-parallel-scavenge');
  // Once slow requests have taught V8 that a request's objects last, it keeps those of every quick lookup too.
  setFlagsFromString('--no-allocation-site-pretenuring');
  boundGrowth();
  new PerformanceObserver((list) => {
    const collections = list.getEntries() as (PerformanceEntry & { detail: NodeGCPerformanceDetail })[];
    if (collections.some(({ detail }) => detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR)) boundGrowth();
  }).observe({ type: 'gc' });
}
