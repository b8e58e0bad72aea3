import type { Grant } from '@economizer/contracts/access';
import type { Recorded, StreamEvent } from '@economizer/contracts/events';
import { type OrganisationEvent, organisationStream } from '@economizer/contracts/organisation';
import type { Receipt } from '@economizer/contracts/trace';
import { withPatchesApplied } from './patches';
import { upcast } from './upcast';

// Each class is an interface and its injection token. Every write is durable when its promise resolves.
// An event or document of more than 16 MB is refused with a RangeError.

/** The embedded store's disk did not take a write. Reads go on, and a later write may succeed. */
export class DiskFailure extends Error {
  constructor(readonly isFull: boolean) {
    const disk = "The disk that holds the server's data folder";
    super(isFull ? `${disk} is full. Free some space there.` : `${disk} refused a write. Check its quota and health.`);
  }
}

export type Located<Event = StreamEvent> = Recorded<Event> & { stream: string };
export type Erasure = { repo: string } | { actor: string };

export abstract class EventStore {
  /**
   * Stores events that the caller numbered on from the head it read. False means that another writer took one of the
   * numbers, or closed one of the tasks in any stream; the events before that one may be stored, so read the head and
   * decide again.
   */
  abstract append(stream: string, events: readonly Recorded<unknown>[]): Promise<boolean>;
  /** Oldest first, as they were stored. */
  abstract readStored(stream: string, after: number, limit: number): Promise<Recorded<unknown>[]>;
  /** The stored events with these numbers, which must be in order. */
  protected abstract pickStored(stream: string, numbers: readonly number[]): Promise<Recorded<unknown>[]>;
  protected abstract latestStored(keys: readonly string[]): Promise<Located<unknown>[]>;
  /** The stored events of a patch's task before it, oldest first, from the last one that is no patch. */
  protected abstract leadingTo(stream: string, patch: Recorded<unknown>): Promise<Recorded<unknown>[]>;
  /** 0 for a stream with no events. */
  abstract head(stream: string): Promise<number>;
  abstract heads(): Promise<Map<string, number>>;
  /**
   * Replaces repositories' events by `{type: 'erased'}`, keeping number, time and key. Erasing an actor also erases
   * later events with the same keys, since corrections quote the original. Gives the streams changed.
   */
  abstract blank(erasure: Erasure): Promise<string[]>;
  /** Likewise for the events of one stream that have this key. They keep their actor. */
  abstract blankKey(stream: string, key: string): Promise<void>;

  /** Oldest first, in today's shape. */
  async read<Event = StreamEvent>(stream: string, after: number, limit: number): Promise<Recorded<Event>[]> {
    const stored = await this.readStored(stream, after, limit);
    return (await withPatchesApplied(stored, (patch) => this.leadingTo(stream, patch))).map(upcast<Event>);
  }

  /** The organisation's events with these numbers, which must be in order. */
  async pick(numbers: readonly number[]): Promise<Recorded<OrganisationEvent>[]> {
    return (await this.pickStored(organisationStream, numbers)).map(upcast<OrganisationEvent>);
  }

  /** The event with the highest number under each key that has one. */
  async latest(keys: readonly string[]): Promise<Map<string, Located>> {
    const stored = keys.length === 0 ? [] : await this.latestStored([...new Set(keys)]);
    const whole = await withPatchesApplied(stored, (patch) => this.leadingTo(patch.stream, patch));
    return new Map(whole.map((located) => [located.key ?? '', upcast(located) as Located]));
  }
}

/** A part of a task's trace, or an outcome that was reported for it. */
export interface RawRecord {
  task: string;
  /** Unique within the task. Putting it again replaces it. */
  id: string;
  /** Absent from a reported outcome. */
  repo?: string;
  actor: string;
  at: number;
  /** Whether it may close the task or change its outcome. */
  final: boolean;
  /** The task stays on the list that `idle` reads, until `settle`. */
  open: boolean;
  body: string;
}

export interface RequestClaim {
  request: string;
  task: string;
}

export abstract class TraceStore {
  abstract put(records: readonly RawRecord[]): Promise<void>;
  /**
   * Gives each model request, by its id, to the first task that claims it, for good. Returns the claims that lost.
   * Erasure leaves them, so that a copy cannot bring an erased request back.
   */
  abstract claim(claims: readonly RequestClaim[]): Promise<RequestClaim[]>;
  /** The final records of these tasks, without reading any body. */
  abstract finals(tasks: readonly string[]): Promise<Pick<RawRecord, 'task' | 'id'>[]>;
  /** Those of these records that are stored with the same body, and no longer open. */
  abstract settledAmong(records: readonly RawRecord[]): Promise<RawRecord[]>;
  abstract of(task: string): Promise<RawRecord[]>;
  /** Tasks with an open record, whose newest open record is older than `before`. */
  abstract idle(before: number, limit: number): Promise<string[]>;
  /** Makes these records of a task no longer open. */
  abstract settle(task: string, ids: readonly string[]): Promise<void>;
  /** Removes records older than `before`, except open ones. */
  abstract expire(before: number): Promise<void>;
  abstract erase(erasure: Erasure): Promise<void>;
}

export interface StoredDocument<Value, Detail = never> {
  key: string;
  revision: number;
  value: Value;
  /** The large part, which `list` leaves out. */
  detail?: Detail;
  /** Likewise, for what would be slow as JSON. No export holds it. */
  bytes?: Uint8Array;
}

/** JSON documents that advance by compare-and-set. Keys are any text of up to 1,200 bytes of UTF-8. */
export abstract class Documents {
  abstract get<Value, Detail = never>(
    collection: string,
    key: string,
  ): Promise<StoredDocument<Value, Detail> | undefined>;
  /** Stores revision 1 where there is no document, or revision n over n - 1. False otherwise. */
  abstract put(collection: string, document: StoredDocument<unknown, unknown>): Promise<boolean>;
  /** In the order of their keys' bytes. */
  abstract list<Value>(collection: string, prefix?: string): Promise<StoredDocument<Value>[]>;
  /** Removes every document whose key starts with `prefix`. */
  abstract remove(collection: string, prefix: string): Promise<void>;

  /**
   * Stores what `change` makes of a document's value, and starts again if another writer stored first. Where `change`
   * gives undefined, nothing is stored. A caller that has the document `cached` saves the first read.
   */
  async update<Value>(
    collection: string,
    key: string,
    change: (value: Value | undefined) => Value | undefined,
    cached?: StoredDocument<Value>,
  ): Promise<StoredDocument<Value> | undefined> {
    for (
      let stored = cached ?? (await this.get<Value>(collection, key));
      ;
      stored = await this.get<Value>(collection, key)
    ) {
      const value = change(stored?.value);
      if (value === undefined) return undefined;
      const document = { key, revision: (stored?.revision ?? 0) + 1, value };
      if (await this.put(collection, document)) return document;
    }
  }
}

export type Stop = () => Promise<void>;

export type MessageHandler = (message: unknown, subject: string) => unknown;

/** JSON messages that may be lost. A subject may end in `*`, for one token. Handlers must not change a message. */
export abstract class Bus {
  abstract publish(subject: string, message: unknown): void;
  /** Of the subscribers that name the same group, one gets each message. What the handler returns answers a request. */
  abstract subscribe(subject: string, handler: MessageHandler, group?: string): Promise<Stop>;
  /** Rejects when nobody listens, the handler throws, or the time runs out. */
  abstract request<Reply>(subject: string, message: unknown, timeoutMs: number): Promise<Reply>;
  /** Called after a time in which messages may have been lost. */
  abstract onReconnect(listener: () => void): void;
}

/** A trace batch as it was sent: not yet parsed. */
export interface Delivery {
  body: Uint8Array;
  /** The grant that the api checked, or the actor on whose subject an adapter published. */
  sender: { grant: Grant } | { actor: string };
}

/** Carries trace batches to the recorder, and its receipts back. */
export abstract class TraceQueue {
  /** Resolves with the recorder's receipt. Rejects if none comes in time; the batch may still be stored. */
  abstract submit(body: Uint8Array, grant: Grant, timeoutMs: number): Promise<Receipt>;
  /** Handles a bounded number at once. In a cluster a batch whose handler throws comes again, a few times. */
  abstract consume(handler: (delivery: Delivery) => Promise<Receipt>): Promise<Stop>;
  /** Batches that wait for a recorder. */
  abstract backlog(): Promise<number>;
}

export interface Job<Data> {
  data: Data;
  /** No retry follows if this attempt throws. */
  lastAttempt: boolean;
}

export interface WorkOptions {
  concurrency: number;
  /** Across all replicas. */
  perMinute: number;
}

/** Work with retries. Jobs may be lost: whoever needs one done adds it again. */
export abstract class Jobs {
  /** Does nothing while a job with this id waits or runs. Each retry waits twice as long as the last. */
  abstract add(queue: string, id: string, data: unknown, retry: { attempts: number; delayMs: number }): Promise<void>;
  abstract work<Data>(queue: string, options: WorkOptions, handler: (job: Job<Data>) => Promise<void>): Promise<Stop>;
}

/** Told of a failure that no caller waits for: a handler that threw, or a server that went away. */
export type ReportFailure = (error: unknown, what: string) => void;

export abstract class Platform {
  abstract readonly events: EventStore;
  abstract readonly traces: TraceStore;
  abstract readonly documents: Documents;
  abstract readonly bus: Bus;
  abstract readonly queue: TraceQueue;
  abstract readonly jobs: Jobs;
  /** The servers that cannot be reached now, by name. Embedded, the disk while it is full. */
  abstract unreachable(): Promise<string[]>;
  abstract close(): Promise<void>;
}

export type PlatformTarget =
  { dataFolder: string } | { natsUrl: string; natsCreds?: string; mongodbUrl: string; redisUrl: string };
