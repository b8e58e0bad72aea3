import { type AnyBulkWriteOperation, Binary } from 'mongodb';
import { batched } from '../../batching';
import { Documents, type StoredDocument } from '../../ports';
import { checkDocumentKey, checkSize } from '../../stored';
import type { Database, DocumentRow } from './database';
import { duplicateKey, immutableField, refusedIn } from './writes';

const rowId = (collection: string, key: string): string => `${encodeURIComponent(collection)}/${key}`;

/** MongoDB compares strings by their UTF-8 bytes, which is the order of their code points. */
function startingWith(prefix: string): { $gte: string; $lt: string } {
  const points = Array.from(prefix, (character) => character.codePointAt(0) ?? 0);
  while (points.at(-1) === 0x10ffff) points.pop();
  const next = (points.pop() ?? 0) + 1;
  return { $gte: prefix, $lt: String.fromCodePoint(...points, next === 0xd800 ? 0xe000 : next) };
}

/**
 * A bulk write tells which operations failed, but not which matched nothing. So an update that finds no document at the
 * previous revision is made to fail: it falls back to an insert that would change its own `_id`, which MongoDB refuses.
 */
function compareAndSet({ _id, ...fields }: DocumentRow): AnyBulkWriteOperation<DocumentRow> {
  if (fields.revision === 1) return { insertOne: { document: { _id, ...fields } } };
  const filter = { _id, revision: fields.revision - 1 };
  return { updateOne: { filter, update: { $set: fields, $setOnInsert: { _id: '' } }, upsert: true } };
}

function parse<Value, Detail>({ _id, revision, value, detail, bytes }: DocumentRow): StoredDocument<Value, Detail> {
  return {
    key: _id.slice(_id.indexOf('/') + 1),
    revision,
    value: JSON.parse(value) as Value,
    ...(detail && { detail: JSON.parse(detail) as Detail }),
    ...(bytes && { bytes: bytes.value() }),
  };
}

export class MongoDocuments extends Documents {
  constructor(private readonly database: Database) {
    super();
  }

  async get<Value, Detail = never>(
    collection: string,
    key: string,
  ): Promise<StoredDocument<Value, Detail> | undefined> {
    const id = rowId(collection, key);
    const row = (await this.rowsOf([id])).get(id);
    return row && parse<Value, Detail>(row);
  }

  async put(
    collection: string,
    { key, revision, value, detail, bytes }: StoredDocument<unknown, unknown>,
  ): Promise<boolean> {
    checkDocumentKey(key);
    const row: DocumentRow = {
      _id: rowId(collection, key),
      revision,
      value: JSON.stringify(value ?? null),
      detail: detail === undefined ? null : JSON.stringify(detail),
      bytes: bytes ? new Binary(bytes) : null,
    };
    checkSize(row.value, row.detail ?? '', bytes?.length);
    return !(await this.write([row])).has(row);
  }

  async list<Value>(collection: string, prefix = ''): Promise<StoredDocument<Value>[]> {
    const { documents } = await this.database.collections();
    // Left to itself, the server sends 16 MB at a time.
    const options = { batchSize: 500, sort: { _id: 1 }, projection: { detail: 0, bytes: 0 } } as const;
    const rows = documents.find({ _id: startingWith(rowId(collection, prefix)) }, options);
    return rows.map((row) => parse<Value, never>(row)).toArray();
  }

  async remove(collection: string, prefix: string): Promise<void> {
    const { documents } = await this.database.collections();
    await documents.deleteMany({ _id: startingWith(rowId(collection, prefix)) });
  }

  /** Gives the rows that were not stored. */
  private readonly write = batched(async (rows: DocumentRow[]) => {
    const { documents } = await this.database.collections();
    const written = documents.bulkWrite(rows.map(compareAndSet), { ordered: false });
    return new Set((await refusedIn(written, duplicateKey, immutableField)).map((index) => rows[index]));
  });

  private readonly rowsOf = batched(async (ids: string[]) => {
    const { documents } = await this.database.collections();
    const rows = await documents.find({ _id: { $in: ids } }, { batchSize: ids.length + 1 }).toArray();
    return new Map(rows.map((row) => [row._id, row]));
  });
}
