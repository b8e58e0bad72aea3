import type { Filter } from 'mongodb';
import type { Recorded } from '@economizer/contracts/events';
import { organisationStream } from '@economizer/contracts/organisation';
import { batched } from '../../batching';
import { baseOf } from '../../patches';
import { type Erasure, EventStore, type Located } from '../../ports';
import { claimOf, erasedEvent, checkedJson } from '../../stored';
import { valuesOf } from './cursor';
import type { Database, EventRow } from './database';
import { duplicateKey, refusedIn } from './writes';

const erased = JSON.stringify(erasedEvent);

function recorded({ seq, at, key, actor, event }: EventRow): Recorded<unknown> {
  return {
    seq,
    at,
    ...(key !== undefined && { key }),
    ...(actor !== undefined && { actor }),
    event: JSON.parse(event) as unknown,
  };
}

export class MongoEventStore extends EventStore {
  constructor(private readonly database: Database) {
    super();
  }

  async append(stream: string, batch: readonly Recorded<unknown>[]): Promise<boolean> {
    if (batch.length === 0) return true;
    const rows = batch.map((each) => {
      const { seq, at, key, actor } = each;
      return { _id: claimOf(each), stream, seq, at, key, actor, event: checkedJson(each.event) };
    });
    return !(await this.insert([rows])).has(rows);
  }

  async readStored(stream: string, after: number, limit: number): Promise<Recorded<unknown>[]> {
    const rows = await this.rowsIn([{ stream, seq: { $gt: after, $lte: after + limit } }]);
    const read: Recorded<unknown>[] = [];
    // Up to the first that is missing: another caller's range may have found a later one.
    for (let row; read.length < limit && (row = rows.get(`${after + read.length + 1} ${stream}`));)
      read.push(recorded(row));
    return read;
  }

  protected async pickStored(stream: string, numbers: readonly number[]): Promise<Recorded<unknown>[]> {
    const { events } = await this.database.collections();
    const rows = events.find({ stream, seq: { $in: numbers } }, { sort: { seq: 1 }, batchSize: numbers.length + 1 });
    return (await rows.toArray()).map(recorded);
  }

  protected async leadingTo(stream: string, { key, seq }: Recorded<unknown>): Promise<Recorded<unknown>[]> {
    const { events } = await this.database.collections();
    const options = { sort: { seq: -1 }, hint: { key: 1, seq: -1 } } as const;
    const earlier: Recorded<unknown>[] = [];
    for await (const each of events.find({ key, stream, seq: { $lt: seq } }, options).map(recorded)) {
      earlier.push(each);
      if (baseOf(each) === undefined) break;
    }
    return earlier.reverse();
  }

  async head(stream: string): Promise<number> {
    return (await this.headsOf([stream])).get(stream) ?? 0;
  }

  heads(): Promise<Map<string, number>> {
    return this.headsWhere({});
  }

  protected async latestStored(keys: readonly string[]): Promise<Located<unknown>[]> {
    const rows = await this.newestRows(keys);
    return keys.flatMap((key) => rows.get(key) ?? []).map((row) => ({ ...recorded(row), stream: row.stream }));
  }

  async blank(erasure: Erasure): Promise<string[]> {
    const { events } = await this.database.collections();
    const whose = 'actor' in erasure ? { actor: erasure.actor } : { stream: erasure.repo, event: { $ne: erased } };
    const streams = (await events.distinct('stream', whose)).filter((stream) => stream !== organisationStream);
    const blanking = { $set: { event: erased }, $unset: { actor: true } } as const;
    for (const stream of streams) {
      // Those of other actors first: only this one's events lead to them.
      if ('actor' in erasure) {
        for await (const keys of valuesOf(events.find({ stream, actor: erasure.actor }), 'key')) {
          await events.updateMany({ stream, key: { $in: keys }, actor: { $ne: erasure.actor } }, blanking);
        }
      }
      await events.updateMany({ ...whose, stream }, blanking);
    }
    return streams;
  }

  async blankKey(stream: string, key: string): Promise<void> {
    const { events } = await this.database.collections();
    await events.updateMany({ stream, key }, { $set: { event: erased } });
  }

  /** In order, so that a taken number stops the rest of its append and leaves no gap. Gives the appends stopped. */
  private readonly insert = batched(async (appends: EventRow[][]) => {
    const { events } = await this.database.collections();
    const stopped = new Set<EventRow[] | undefined>();
    while (appends.length > 0) {
      const [taken] = await refusedIn(events.insertMany(appends.flat(), { ordered: true }), duplicateKey);
      if (taken === undefined) break;
      let rows = 0;
      const tried = appends.splice(0, appends.findIndex(({ length }) => (rows += length) > taken) + 1);
      stopped.add(tried.at(-1));
    }
    return stopped;
  });

  /** By number and stream. */
  private readonly rowsIn = batched(async (ranges: Filter<EventRow>[]) => {
    const { events } = await this.database.collections();
    const rows = await events.find({ $or: ranges }, { batchSize: 10_000 }).toArray();
    return new Map(rows.map((row) => [`${row.seq} ${row.stream}`, row]));
  });

  private readonly headsOf = batched((streams: string[]) => this.headsWhere({ stream: { $in: streams } }));

  // A sort by an index, then the first of each group: MongoDB reads one entry a group, however long its history.

  private async headsWhere(filter: object): Promise<Map<string, number>> {
    const { events } = await this.database.collections();
    const heads = events.aggregate<{ _id: string; seq: number }>([
      { $match: filter },
      { $sort: { stream: 1, seq: -1 } },
      { $group: { _id: '$stream', seq: { $first: '$seq' } } },
    ]);
    return new Map((await heads.toArray()).map(({ _id, seq }) => [_id, seq]));
  }

  private readonly newestRows = batched(async (keys: string[]) => {
    const { events } = await this.database.collections();
    const newest = events.aggregate<{ _id: string; row: EventRow }>([
      { $match: { key: { $in: keys } } },
      { $sort: { key: 1, seq: -1 } },
      { $group: { _id: '$key', row: { $first: '$$ROOT' } } },
    ]);
    return new Map((await newest.toArray()).map(({ _id, row }) => [_id, row]));
  });
}
