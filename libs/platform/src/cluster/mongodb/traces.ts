import { batched } from '../../batching';
import { type Erasure, type RawRecord, type RequestClaim, TraceStore } from '../../ports';
import { valuesOf } from './cursor';
import type { Database } from './database';
import { duplicateKey, refusedIn } from './writes';

type Final = Pick<RawRecord, 'task' | 'id'>;

const rowId = ({ task, id }: Final): string => JSON.stringify([task, id]);

export class MongoTraceStore extends TraceStore {
  constructor(private readonly database: Database) {
    super();
  }

  async put(records: readonly RawRecord[]): Promise<void> {
    if (records.length > 0) await this.write(records);
  }

  async claim(claims: readonly RequestClaim[]): Promise<RequestClaim[]> {
    if (claims.length === 0) return [];
    const owners = await this.claimTogether(claims);
    return claims.filter(({ request, task }) => (owners.get(request) ?? task) !== task);
  }

  async finals(tasks: readonly string[]): Promise<Final[]> {
    if (tasks.length === 0) return [];
    const wanted = new Set(tasks);
    return (await this.finalsOf(tasks)).filter(({ task }) => wanted.has(task));
  }

  async settledAmong(records: readonly RawRecord[]): Promise<RawRecord[]> {
    if (records.length === 0) return [];
    const { traces } = await this.database.collections();
    const rows = await traces.find({ _id: { $in: records.map(rowId) } }).toArray();
    const bodies = new Map(rows.filter(({ open }) => !open).map(({ _id, body }) => [_id, body]));
    return records.filter((record) => bodies.get(rowId(record)) === record.body);
  }

  async of(task: string): Promise<RawRecord[]> {
    return (await this.recordsOf([task])).filter((record) => record.task === task);
  }

  async idle(before: number, limit: number): Promise<string[]> {
    const { traces } = await this.database.collections();
    const idle = traces.aggregate<{ _id: string }>([
      { $match: { open: true } },
      { $group: { _id: '$task', at: { $max: '$at' } } },
      { $match: { at: { $lt: before } } },
      { $limit: limit },
    ]);
    return (await idle.toArray()).map(({ _id }) => _id);
  }

  async settle(task: string, ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await this.close(ids.map((id) => rowId({ task, id })));
  }

  async expire(before: number): Promise<void> {
    const { traces } = await this.database.collections();
    await traces.deleteMany({ open: false, at: { $lt: before } });
  }

  async erase(erasure: Erasure): Promise<void> {
    const { traces } = await this.database.collections();
    if ('actor' in erasure) {
      await traces.deleteMany({ actor: erasure.actor });
      return;
    }
    // Reported outcomes first: only a task's parts say which repository they belong to.
    for await (const tasks of valuesOf(traces.find({ repo: erasure.repo }), 'task')) {
      await traces.deleteMany({ task: { $in: tasks }, repo: { $exists: false } });
    }
    await traces.deleteMany({ repo: erasure.repo });
  }

  /** An insert costs far less than an upsert, and nearly every record is new. */
  private readonly write = batched(async (records: RawRecord[]) => {
    const { traces } = await this.database.collections();
    const rows = records.map((record) => ({ _id: rowId(record), ...record }));
    const [taken] = await refusedIn(traces.insertMany(rows, { ordered: true }), duplicateKey);
    if (taken === undefined) return;
    const rest = rows.slice(taken);
    await traces.bulkWrite(
      rest.map((row) => ({ replaceOne: { filter: { _id: row._id }, replacement: row, upsert: true } })),
    );
  });

  /** Gives the owners of the requests that had one. */
  private readonly claimTogether = batched(async (wanted: RequestClaim[]) => {
    const { claims } = await this.database.collections();
    const owners = new Map<string, string>();
    const byTask = new Map<string, string[]>();
    for (const { request, task } of wanted) if (!byTask.get(task)?.push(request)) byTask.set(task, [request]);
    // One request that is taken fails its whole row, which is then tried again without it.
    for (let rows = Array.from(byTask, ([task, requests]) => ({ task, requests })); rows.length > 0;) {
      const failed = await refusedIn(claims.insertMany(rows, { ordered: false }), duplicateKey);
      const refused = failed.flatMap((at) => rows[at] ?? []);
      if (refused.length === 0) break;
      // The insert that won may not have reached a majority yet.
      const options = { readConcern: { level: 'local' as const }, batchSize: 10_000 };
      for await (const row of claims.find({ requests: { $in: refused.flatMap((each) => each.requests) } }, options))
        for (const request of row.requests) owners.set(request, row.task);
      rows = refused
        .map(({ task, requests }) => ({ task, requests: requests.filter((request) => !owners.has(request)) }))
        .filter(({ requests }) => requests.length > 0);
    }
    return owners;
  });

  private readonly close = batched(async (ids: string[]) => {
    const { traces } = await this.database.collections();
    await traces.updateMany({ _id: { $in: ids } }, { $set: { open: false } });
  });

  private readonly finalsOf = batched(async (tasks: string[]) => {
    const { traces } = await this.database.collections();
    const projection = { _id: 0, task: 1, id: 1 };
    return traces.find<Final>({ task: { $in: tasks }, final: true }, { projection, batchSize: 10_000 }).toArray();
  });

  private readonly recordsOf = batched(async (tasks: string[]) => {
    const { traces } = await this.database.collections();
    return traces.find<RawRecord>({ task: { $in: tasks } }, { projection: { _id: 0 }, batchSize: 10_000 }).toArray();
  });
}
