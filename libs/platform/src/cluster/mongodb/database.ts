import * as os from 'node:os';
import { type Binary, type Collection, MongoClient, MongoNetworkError, MongoServerSelectionError } from 'mongodb';
import { storageFormat } from '@economizer/contracts/events';
import type { RawRecord } from '../../ports';
import { checkStorageFormat } from '../../stored';

// Whatever a user wrote is a string value or part of JSON text, never a field name or an operator.

export interface EventRow {
  /** The event's key where that must be unique across streams. Otherwise the driver makes an id. */
  _id?: string;
  stream: string;
  seq: number;
  at: number;
  key?: string;
  actor?: string;
  /** JSON. */
  event: string;
}

export type TraceRow = RawRecord & { _id: string };

/** Model requests that count for a task. A unique index keeps each in one row, at less cost than a row for each. */
export interface ClaimRow {
  task: string;
  requests: string[];
}

export interface DocumentRow {
  _id: string;
  revision: number;
  /** JSON. */
  value: string;
  /** JSON. */
  detail?: string | null;
  bytes?: Binary | null;
}

export interface Collections {
  events: Collection<EventRow>;
  traces: Collection<TraceRow>;
  claims: Collection<ClaimRow>;
  documents: Collection<DocumentRow>;
}

export function isOutage(error: unknown): boolean {
  return error instanceof MongoServerSelectionError || error instanceof MongoNetworkError;
}

/** How long a call waits for a server that is away. */
const patienceMs = 3_000;

export class Database {
  private readonly client: MongoClient;
  private readonly name: string | undefined;
  private prepared?: Promise<Collections>;
  private closed = false;

  constructor(url: string) {
    this.name = /^[^/]+\/\/[^/]+\/[^?]/.test(url) ? undefined : 'economizer';
    this.client = new MongoClient(url, {
      appName: 'economizer',
      // Nothing is acted on that a crash or a failover could take back.
      readConcern: { level: 'majority' },
      readPreference: 'primary',
      serverSelectionTimeoutMS: patienceMs,
      maxPoolSize: 16,
      ignoreUndefined: true,
      // The driver would load this with import(), which Jest does not have.
      runtimeAdapters: { os },
    });
  }

  /** Every call goes through here, so none runs before the format is checked and the unique index exists. */
  collections(): Promise<Collections> {
    return (this.prepared ??= this.prepare().catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    }));
  }

  async ping(): Promise<void> {
    await this.collections();
    await this.client.db(this.name).command({ ping: 1 });
  }

  close(): Promise<void> {
    this.closed = true;
    return this.client.close();
  }

  private async prepare(): Promise<Collections> {
    if (this.closed) throw new Error('The connection to MongoDB is closed.');
    await this.client.connect();
    const { setName, msg } = await this.client.db(this.name).command({ hello: 1 });
    // A lone MongoDB 8.0 acknowledges a `majority` write before it is in the journal, even when asked to wait for that.
    const alone = setName === undefined && msg !== 'isdbgrid';
    const db = this.client.db(this.name, { writeConcern: { w: alone ? 1 : 'majority', journal: true } });
    const meta = await db
      .collection<{ _id: string; value: number }>('meta')
      .findOneAndUpdate({ _id: 'storageFormat' }, { $max: { value: storageFormat } }, { upsert: true });
    checkStorageFormat(meta?.value ?? storageFormat, `The MongoDB database ${db.databaseName}`);
    const [events, traces] = [db.collection<EventRow>('events'), db.collection<TraceRow>('traces')];
    const claims = db.collection<ClaimRow>('claims');
    await Promise.all([
      claims.createIndexes([{ key: { requests: 1 }, unique: true }]),
      events.createIndexes([{ key: { stream: 1, seq: -1 }, unique: true }, { key: { key: 1, seq: -1 } }]),
      traces.createIndexes([{ key: { task: 1, final: 1, id: 1 } }, { key: { open: 1, at: 1, task: 1 } }]),
    ]);
    return { events, traces, claims, documents: db.collection<DocumentRow>('documents') };
  }
}
