import { constants, type NodeGCPerformanceDetail, type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** The garbage that may always gather between two full collections, each of which costs as much as 50 tasks. */
const leastSlack = { bytes: 32_000_000, share: 0.2 };

/** The bound is applied at the next collection, when more may be live. */
const mostSlackShare = 1.3;

/** Full collections come when the heap has `roomBytes`, or a little more than is live. */
export function tuneCollector(roomBytes: number): void {
  // Its helper threads take more processor time than they save.
  setFlagsFromString('--no-parallel-scavenge');
  // Once slow requests have taught V8 that a request's objects last, it keeps those of every quick lookup too.
  setFlagsFromString('--no-allocation-site-pretenuring');

  // With memory to spare, V8 lets the heap grow to four times what is live, and it takes another bound only as a share.
  const boundGrowth = (): void => {
    const live = getHeapStatistics().used_heap_size;
    const slack = Math.max(
      Math.min(roomBytes - live, mostSlackShare * live),
      leastSlack.bytes,
      leastSlack.share * live,
    );
    setFlagsFromString(`--heap-growing-percent=${Math.round((100 * slack) / live)}`);
  };
  boundGrowth();
  new PerformanceObserver((list) => {
    const collections = list.getEntries() as (PerformanceEntry & { detail: NodeGCPerformanceDetail })[];
    if (collections.some(({ detail }) => detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR)) boundGrowth();
  }).observe({ type: 'gc' });
}
