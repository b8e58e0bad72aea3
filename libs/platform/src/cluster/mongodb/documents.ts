import type { Documents, StoredDocument } from '../../ports';
import { checkDocumentKey } from '../../stored';
import { type Database, type DocumentRow, isDuplicate } from './database';
import { grouped } from './grouped';

const rowId = (shelf: string, key: string): string => `${encodeURIComponent(shelf)}/${key}`;

/** MongoDB compares strings by their UTF-8 bytes, which is the order of their code points. */
function startingWith(prefix: string): { $gte: string; $lt: string } {
  const points = Array.from(prefix, (character) => character.codePointAt(0) ?? 0);
  while (points.at(-1) === 0x10ffff) points.pop();
  const next = (points.pop() ?? 0) + 1;
  return { $gte: prefix, $lt: String.fromCodePoint(...points, next === 0xd800 ? 0xe000 : next) };
}

function parse<Value, Detail>({ _id, revision, value, detail }: DocumentRow): StoredDocument<Value, Detail> {
  return {
    key: _id.slice(_id.indexOf('/') + 1),
    revision,
    value: JSON.parse(value) as Value,
    ...(detail !== undefined && { detail: JSON.parse(detail) as Detail }),
  };
}

export class MongoDocuments implements Documents {
  constructor(private readonly database: Database) {}

  async get<Value, Detail = never>(shelf: string, key: string): Promise<StoredDocument<Value, Detail> | undefined> {
    const id = rowId(shelf, key);
    const row = (await this.rowsOf([id])).get(id);
    return row && parse<Value, Detail>(row);
  }

  async put(shelf: string, { key, revision, value, detail }: StoredDocument<unknown, unknown>): Promise<boolean> {
    checkDocumentKey(key);
    const _id = rowId(shelf, key);
    const row = {
      revision,
      value: JSON.stringify(value ?? null),
      detail: detail === undefined ? undefined : JSON.stringify(detail),
    };
    const { documents } = await this.database.collections();
    if (revision !== 1) return (await documents.replaceOne({ _id, revision: revision - 1 }, row)).matchedCount === 1;
    try {
      await documents.insertOne({ _id, ...row });
      return true;
    } catch (error) {
      if (isDuplicate(error)) return false;
      throw error;
    }
  }

  async list<Value>(shelf: string, prefix = ''): Promise<StoredDocument<Value>[]> {
    const { documents } = await this.database.collections();
    const options = { sort: { _id: 1 }, projection: { detail: 0 } } as const;
    const rows = documents.find({ _id: startingWith(rowId(shelf, prefix)) }, options);
    return rows.map((row) => parse<Value, never>(row)).toArray();
  }

  async remove(shelf: string, prefix: string): Promise<void> {
    const { documents } = await this.database.collections();
    await documents.deleteMany({ _id: startingWith(rowId(shelf, prefix)) });
  }

  private readonly rowsOf = grouped(async (ids: string[]) => {
    const { documents } = await this.database.collections();
    const rows = await documents.find({ _id: { $in: ids } }, { batchSize: ids.length + 1 }).toArray();
    return new Map(rows.map((row) => [row._id, row]));
  });
}
