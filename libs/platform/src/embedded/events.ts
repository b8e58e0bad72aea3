import { hash } from 'node:crypto';
import type { RootDatabase } from 'lmdb';
import type { Recorded } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import { baseOf } from '../patches';
import { type Erasure, EventStore, type Located } from '../ports';
import { claimOf, erasedEvent, checkedJson } from '../stored';
import { write } from './disk';
import { groupOf, keyOf, openTable, rangeOf, sweep, type Table } from './keys';

type Position = Pick<Located, 'stream' | 'seq'>;

/** An event's key can be longer than LMDB allows. */
const hashed = (key: string): Buffer => hash('sha256', key, 'buffer').subarray(0, 16);

export class LmdbEventStore extends EventStore {
  private readonly events: Table;
  private readonly streamHeads: Table;
  private readonly positions: Table;

  constructor(root: RootDatabase) {
    super();
    this.events = openTable(root, 'events');
    this.streamHeads = openTable(root, 'heads');
    this.positions = openTable(root, 'positions');
  }

  async append(stream: string, events: readonly Recorded<unknown>[]): Promise<boolean> {
    const rows = events.map(({ seq, at, key, actor, event }) => ({
      seq,
      key,
      text: checkedJson({ seq, at, key, actor, event }),
    }));
    const [first] = rows;
    if (!first) return true;
    return write(this.events, () => {
      if (this.headOf(stream) >= first.seq) return false;
      if (events.map(claimOf).some((key) => key !== undefined && this.positionOf(hashed(key)))) return false;
      for (const { seq, key, text } of rows) {
        this.events.putSync(keyOf(stream, seq), text);
        if (key !== undefined) this.index(hashed(key), { stream, seq });
      }
      this.streamHeads.putSync(keyOf(stream, ''), String(first.seq + rows.length - 1));
      return true;
    });
  }

  readStored(stream: string, after: number, limit: number): Promise<Recorded<unknown>[]> {
    const rows = this.events.getRange({ ...rangeOf(stream), start: keyOf(stream, after + 1), limit });
    return Promise.resolve(Array.from(rows, ({ value }) => JSON.parse(value) as Recorded));
  }

  protected pickStored(stream: string, numbers: readonly number[]): Promise<Recorded<unknown>[]> {
    return Promise.resolve(numbers.map((seq) => this.recorded(keyOf(stream, seq))));
  }

  protected leadingTo(stream: string, patch: Recorded<unknown>): Promise<Recorded<unknown>[]> {
    const earlier: Recorded<unknown>[] = [];
    for (let base = baseOf(patch); base !== undefined;) {
      const recorded = this.recorded(keyOf(stream, base));
      earlier.push(recorded);
      base = baseOf(recorded);
    }
    return Promise.resolve(earlier.reverse());
  }

  head(stream: string): Promise<number> {
    return Promise.resolve(this.headOf(stream));
  }

  heads(): Promise<Map<string, number>> {
    return Promise.resolve(new Map(this.streamHeads.getRange().map(({ key, value }) => [groupOf(key), Number(value)])));
  }

  protected latestStored(keys: readonly string[]): Promise<Located<unknown>[]> {
    const positions = keys.flatMap((key) => this.positionOf(hashed(key)) ?? []);
    return Promise.resolve(positions.map(({ stream, seq }) => ({ ...this.recorded(keyOf(stream, seq)), stream })));
  }

  async blank(erasure: Erasure): Promise<string[]> {
    const changed = new Set<string>();
    const keys = new Set<string | undefined>();
    await sweep(this.events, 'repo' in erasure ? rangeOf(erasure.repo) : {}, (row) => {
      const stream = groupOf(row);
      if (stream === organisationStream) return;
      const { seq, at, key, actor, event } = this.recorded(row);
      if (event.type === 'erased' || ('actor' in erasure && actor !== erasure.actor && !keys.has(key))) return;
      if ('actor' in erasure && key !== undefined) keys.add(key);
      this.events.putSync(row, JSON.stringify({ seq, at, key, event: erasedEvent }));
      changed.add(stream);
    });
    return [...changed];
  }

  blankKey(stream: string, key: string): Promise<void> {
    return sweep(this.events, rangeOf(stream), (row) => {
      const recorded = this.recorded(row);
      if (recorded.key === key) this.events.putSync(row, JSON.stringify({ ...recorded, event: erasedEvent }));
    });
  }

  private headOf(stream: string): number {
    return Number(this.streamHeads.get(keyOf(stream, '')) ?? 0);
  }

  private recorded(row: Buffer): Recorded {
    return JSON.parse(this.events.get(row) ?? '') as Recorded;
  }

  private positionOf(key: Buffer): Position | undefined {
    const text = this.positions.get(key);
    return text === undefined ? undefined : (JSON.parse(text) as Position);
  }

  private index(key: Buffer, position: Position): void {
    if (position.seq > (this.positionOf(key)?.seq ?? 0)) this.positions.putSync(key, JSON.stringify(position));
  }
}
