import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { eventKeys, type NewEvent, type StreamEvent } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import { subjects } from '@economizer/contracts/subjects';
import { Gathering } from '../gathering';
import { Bus, EventStore } from '../ports';

/** Says that a stream has grown. */
export interface Appended {
  stream: string;
  /** The head before this append. */
  after: number;
  head: number;
}

export const appendedSubjects = {
  repository: subjects.internal('repository'),
  organisation: subjects.internal('organisation'),
};

/** Decides which events to append after `head`. */
type Decide<Event> = (head: number) => Promise<readonly NewEvent<Event>[]>;

/** The one way to write to a stream. */
@Injectable()
export class Streams {
  /**
   * Cached stream heads. A stale one only costs a retry. Only our own appends are cached: a standalone MongoDB shows
   * another writer's event before it is durable, and if a crash lost that event, appending after it would leave a gap.
   */
  private readonly heads = new LRUCache<string, number>({ max: 20_000 });
  private readonly announced = new LRUCache<string, number>({ max: 20_000 });
  private readonly turns = new Map<string, Promise<unknown>>();
  /** Adapters ask for their policy every 30 s, so hardly anybody notices that a task is learned up to 5 s later. */
  private readonly closedTasks = new Gathering(5_000, 1_000);

  constructor(
    @Inject(EventStore) private readonly store: EventStore,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  /** Gives the number of the last event. */
  async append<Event = StreamEvent>(stream: string, events: readonly NewEvent<Event>[]): Promise<number> {
    let head = 0;
    // One at a time: after a conflict, the store may hold the first of several.
    for (const event of events) head = await this.update(stream, () => Promise.resolve([event]));
    return head;
  }

  /** Does nothing where an event has this key already. Gives the stream's head. */
  appendOnce(stream: string, event: NewEvent & { key: string }): Promise<number> {
    return this.update(stream, async () => ((await this.store.latest([event.key])).size > 0 ? [] : [event]));
  }

  /** Makes every learner read the stream again. Gives the number of the event that says so. */
  requestRebuild(repo: string): Promise<number> {
    return this.append(repo, [{ event: { type: 'rebuild-requested' }, key: eventKeys.rebuild(repo) }]);
  }

  /**
   * Appends what `decide` returns, and gives the stream's head. On a conflict `decide` runs again, and must look up by
   * key which of its events were stored already.
   */
  update<Event = StreamEvent>(stream: string, decide: Decide<Event>): Promise<number> {
    const turn = (this.turns.get(stream) ?? Promise.resolve()).then(() => this.write(stream, decide));
    const release = (): void => {
      if (this.turns.get(stream) === done) this.turns.delete(stream);
    };
    const done = turn.then(release, release);
    this.turns.set(stream, done);
    return turn;
  }

  private async write<Event>(stream: string, decide: Decide<Event>): Promise<number> {
    let head = this.heads.get(stream) ?? (await this.store.head(stream));
    for (;;) {
      const decided = await decide(head);
      if (decided.length === 0) {
        // A writer may have died between storing these events and announcing them.
        const found = await this.store.head(stream);
        if (found !== head) this.heads.delete(stream);
        if (found === this.announced.get(stream)) return found;
        return this.announce({ stream, after: found, head: found });
      }
      const at = Date.now();
      const events = decided.map((each, index) => ({ ...each, seq: head + index + 1, at }));
      if (await this.store.append(stream, events)) {
        this.heads.set(stream, head + events.length);
        return this.announce({ stream, after: head, head: head + events.length }, events.at(-1));
      }
      head = await this.store.head(stream);
    }
  }

  private announce(appended: Appended, last?: NewEvent<unknown>): number {
    const { stream, head } = appended;
    const publish = (): void => this.bus.publish(appendedSubjects.repository, appended);
    this.announced.set(stream, head);
    if (stream === organisationStream) this.bus.publish(appendedSubjects.organisation, null);
    else if (last?.actor && (last.event as StreamEvent).type === 'task-closed')
      void this.closedTasks.wait(last.actor).then(publish);
    else if (head > 0) publish();
    return head;
  }
}
