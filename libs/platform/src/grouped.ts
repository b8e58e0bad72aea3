import { LRUCache } from 'lru-cache';

interface Call<Item, Result> {
  items: readonly Item[];
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Keeps a query, and the part of its answer that each caller must sift, small. */
const mostItems = 1_000;

/**
 * Joins the calls that arrive while one round trip is under way into the next, and gives each the whole result. A lone
 * call waits for nothing, and no call joins a trip that began before it, so a read sees every write that preceded it.
 */
export function grouped<Item, Result>(
  trip: (items: Item[]) => Promise<Result>,
): (items: readonly Item[]) => Promise<Result> {
  const waiting: Call<Item, Result>[] = [];
  let travelling = false;

  async function travel(): Promise<void> {
    while (waiting.length > 0) {
      let size = 0;
      const overflow = waiting.findIndex(({ items }) => (size += items.length) > mostItems);
      const calls = waiting.splice(0, overflow === -1 ? waiting.length : Math.max(1, overflow));
      await trip(calls.flatMap(({ items }) => items)).then(
        (result) => calls.forEach(({ resolve }) => resolve(result)),
        (error: unknown) => calls.forEach(({ reject }) => reject(error)),
      );
    }
    travelling = false;
  }

  return (items) =>
    new Promise((resolve, reject) => {
      waiting.push({ items, resolve, reject });
      if (travelling) return;
      travelling = true;
      process.nextTick(() => void travel());
    });
}

/** Likewise, with trips of its own for each key. */
export function groupedByKey<Item, Result>(
  trip: (key: string, items: Item[]) => Promise<Result>,
): (key: string, item: Item) => Promise<Result> {
  const groups = new LRUCache<string, (items: Item[]) => Promise<Result>>({
    max: 1_000,
    memoMethod: (key) => grouped((items: Item[]) => trip(key, items)),
  });
  return (key, item) => groups.memo(key)([item]);
}
