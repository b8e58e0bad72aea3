import { Inject, Injectable } from '@nestjs/common';
import { type Grant, hasRole } from '@economizer/contracts/access';
import type { Digest } from '@economizer/contracts/digest';
import { matchesAny } from '@economizer/contracts/repository';
import { EventStore } from '@economizer/platform/ports';
import { locateTasks } from '@economizer/platform/streams/moved';
import { Problem } from '../http/problem';

/** One page reads no further back than this, however few of the events are tasks. */
const maxEventsPerPage = 5_000;

export interface Found {
  repo: string;
  task: Digest;
}

export function mayRead(grant: Grant, actor: string): boolean {
  return hasRole(grant, 'admin') || actor === grant.actor;
}

/** Reads finished tasks from the event store, each as it stands after its last correction. */
@Injectable()
export class Tasks {
  constructor(@Inject(EventStore) private readonly events: EventStore) {}

  /** In the order given, without those that are unknown or erased. */
  async find(ids: readonly string[]): Promise<Found[]> {
    const latest = await locateTasks(this.events, ids);
    return ids.flatMap((id) => {
      const located = latest.get(id);
      return located && 'digest' in located.event ? { repo: located.stream, task: located.event.digest } : [];
    });
  }

  /** Refuses everybody but the task's actor and admins. */
  async detail(id: string, grant: Grant): Promise<Found> {
    const [found] = await this.find([id]);
    if (!found || !matchesAny(grant.repos, found.repo))
      throw new Problem(404, `No finished task has the id ${id} in your repositories.`);
    if (!mayRead(grant, found.task.actor.id))
      throw new Problem(403, "Only a task's own actor and admins may see its detail.");
    return found;
  }

  async page(repo: string, limit: number, before = Infinity): Promise<{ tasks: Digest[]; next: number | null }> {
    let unread = Math.min(before - 1, await this.events.head(repo));
    const floor = Math.max(0, unread - maxEventsPerPage);
    // One more than a page tells whether another follows.
    const closed: { seq: number; id: string }[] = [];
    while (closed.length <= limit && unread > floor) {
      const after = Math.max(floor, unread - limit - 1);
      for (const { seq, event } of (await this.events.read(repo, after, unread - after)).reverse())
        if (event.type === 'task-closed') closed.push({ seq, id: event.digest.id });
      unread = after;
    }
    const found = await this.find(closed.slice(0, limit).map(({ id }) => id));
    const older = closed[limit]?.seq ?? unread;
    // An adapter's trace has replaced the telemetry that holds no request.
    const tasks = found
      .map(({ task }) => task)
      .filter(({ source, turns }) => source !== 'telemetry' || turns.length > 0);
    return { tasks, next: older > 0 ? older + 1 : null };
  }
}
