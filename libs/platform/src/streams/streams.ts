import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { NewEvent, Recorded, StreamEvent } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import { subjects } from '@economizer/contracts/subjects';
import { Bus, EventStore } from '../ports';

/** Says that a stream has grown. It brings the new events where they are few, which saves its readers a query. */
export interface Appended<Event = StreamEvent> {
  stream: string;
  head: number;
  events: Recorded<Event>[];
}

export const appendedSubjects = {
  repository: subjects.internal('appended'),
  organisation: subjects.internal('organisation'),
};

/** Gets the head that its events would follow. */
type Decide<Event> = (head: number) => Promise<readonly NewEvent<Event>[]>;

/** Within a NATS message of the default size. */
const carriedBytes = 900_000;

/** The one way to write to a stream. */
@Injectable()
export class Streams {
  /** Never ahead of the true head, so a stale one only costs a retry. */
  private readonly heads = new LRUCache<string, number>({ max: 20_000 });
  private readonly turns = new Map<string, Promise<unknown>>();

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

  /**
   * Appends what `decide` returns, unless another writer came first: then it decides again, and must find by their keys
   * those of its own events that were stored. Gives the stream's head.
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
        if (found === this.heads.get(stream)) return found;
        return this.announce({ stream, head: found, events: [] });
      }
      const at = Date.now();
      const events = decided.map((event, index) => ({ ...event, seq: head + index + 1, at }));
      if (await this.store.append(stream, events)) {
        const carried = Buffer.byteLength(JSON.stringify(events)) < carriedBytes ? events : [];
        return this.announce({ stream, head: head + events.length, events: carried });
      }
      head = await this.store.head(stream);
    }
  }

  private announce<Event>(appended: Appended<Event>): number {
    const { stream, head } = appended;
    this.heads.set(stream, head);
    if (head > 0)
      this.bus.publish(appendedSubjects[stream === organisationStream ? 'organisation' : 'repository'], appended);
    return head;
  }
}
