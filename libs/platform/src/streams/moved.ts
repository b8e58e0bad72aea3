import { eventKeys } from '@economizer/contracts/events';
import type { EventStore, Located } from '../ports';

// An alias moves a repository's tasks to another stream, under new keys, and erases them where they were.

export type LocatedTask = Located & { key: string };

/** The newest event of each task that has closed, by the task's id, wherever aliases have moved it. */
export async function locateTasks(events: EventStore, ids: readonly string[]): Promise<Map<string, LocatedTask>> {
  const found = new Map<string, LocatedTask>();
  for (let wanted = ids.map((id) => ({ id, key: eventKeys.task(id) })); wanted.length > 0;) {
    const latest = await events.latest(wanted.map(({ key }) => key));
    wanted = wanted.flatMap(({ id, key }) => {
      const located = latest.get(key);
      if (located) found.set(id, { ...located, key });
      return located && !('digest' in located.event) ? { id, key: eventKeys.moved(key) } : [];
    });
  }
  return found;
}

/** Whether nothing is left to move out of an alias's stream. A move ends with a rebuild, and then its second mark. */
export async function hasMoved(events: EventStore, alias: string): Promise<boolean> {
  const head = await events.head(alias);
  const [rebuild, mark] = await events.read(alias, Math.max(0, head - 2), 2);
  return (
    head === 0 ||
    (rebuild?.event.type === 'rebuild-requested' && mark?.key === eventKeys.moved(eventKeys.aliased(alias)))
  );
}
