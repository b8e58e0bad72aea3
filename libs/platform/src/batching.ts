import { LRUCache } from 'lru-cache';

interface Call<Item, Result> {
  items: readonly Item[];
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Keeps each query and its result small. */
const maxItems = 1_000;

/**
 * Batches the calls that arrive while a query runs into the next query, and gives each caller the whole result. A lone
 * call does not wait. No call joins a query that has begun, so a read sees every write before it.
 */
export function batched<Item, Result>(
  query: (items: Item[]) => Promise<Result>,
): (items: readonly Item[]) => Promise<Result> {
  const waiting: Call<Item, Result>[] = [];
  let draining = false;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      let size = 0;
      const overflow = waiting.findIndex(({ items }) => (size += items.length) > maxItems);
      const calls = waiting.splice(0, overflow === -1 ? waiting.length : Math.max(1, overflow));
      await query(calls.flatMap(({ items }) => items)).then(
        (result) => calls.forEach(({ resolve }) => resolve(result)),
        (error: unknown) => calls.forEach(({ reject }) => reject(error)),
      );
    }
    draining = false;
  }

  return (items) =>
    new Promise((resolve, reject) => {
      waiting.push({ items, resolve, reject });
      if (draining) return;
      draining = true;
      process.nextTick(() => void drain());
    });
}

/** Like `batched`, with separate queries for each key. */
export function batchedByKey<Item, Result>(
  query: (key: string, items: Item[]) => Promise<Result>,
): (key: string, item: Item) => Promise<Result> {
  const groups = new LRUCache<string, (items: Item[]) => Promise<Result>>({
    max: 1_000,
    memoMethod: (key) => batched((items: Item[]) => query(key, items)),
  });
  return (key, item) => groups.memo(key)([item]);
}
