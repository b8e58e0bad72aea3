import { LRUCache } from 'lru-cache';
import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import { eventOfJson } from '../event-json';
import type { Attachment } from '../ports';
import type { Appended } from '../streams/streams';

/** A learner that falls further behind reads from the store. */
const mostBytes = 12_000_000;

interface Unread {
  envelope: Appended['envelopes'][number];
  attachment: Attachment;
}

/** Consecutive events of a stream. Each may be parsed only when its turn comes. */
export type Stretch = Iterable<Recorded> & { length: number };

/** The events that came with their announcements, until a learner reads them. */
export class Carried {
  private readonly unread = new LRUCache<string, Unread[]>({
    maxSize: mostBytes,
    sizeCalculation: (events) => events.reduce((sum, { attachment }) => sum + attachment.bytes, 0),
  });

  add({ stream, envelopes }: Appended, attachments: readonly Attachment[]): void {
    const added = envelopes.flatMap((envelope, index) => {
      const attachment = attachments[index];
      return attachment ? { envelope, attachment } : [];
    });
    if (added.length > 0) this.unread.set(stream, [...(this.unread.get(stream) ?? []), ...added]);
  }

  /** The number of the oldest, or 0. */
  firstOf(repo: string): number {
    return this.unread.get(repo)?.[0]?.envelope.seq ?? 0;
  }

  /** Those that follow `position` without a gap, if there are any. */
  take(repo: string, position: number, most: number): Stretch | undefined {
    const unread = (this.unread.get(repo) ?? []).filter(({ envelope }) => envelope.seq > position);
    const gap = unread.findIndex(({ envelope }, index) => envelope.seq !== position + index + 1);
    const taken = unread.splice(0, gap < 0 ? most : Math.min(most, gap));
    if (unread.length > 0) this.unread.set(repo, unread);
    else this.unread.delete(repo);
    return taken.length > 0 ? Object.assign(opened(taken), { length: taken.length }) : undefined;
  }
}

function* opened(events: readonly Unread[]): Generator<Recorded> {
  for (const { envelope, attachment } of events)
    yield { ...envelope, event: attachment.open(eventOfJson) as StreamEvent };
}
