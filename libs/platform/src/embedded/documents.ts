import type { Database, RootDatabase } from 'lmdb';
import { Documents, type StoredDocument } from '../ports';
import { checkDocumentKey, checkSize, fitsDocumentKey } from '../stored';
import { write } from './disk';
import { keyOf, memberOf, openTable, rangeOf, sweep, type Table } from './keys';

function parse<Value, Detail>(key: string, text: string): StoredDocument<Value, Detail> {
  return { key, ...(JSON.parse(text) as { revision: number; value: Value }) };
}

export class LmdbDocuments extends Documents {
  private readonly values: Table;
  private readonly details: Table;
  private readonly bytes: Database<Uint8Array, Buffer>;

  constructor(root: RootDatabase) {
    super();
    this.values = openTable(root, 'documents');
    this.details = openTable(root, 'document-details');
    this.bytes = root.openDB({ name: 'document-bytes', keyEncoding: 'binary', encoding: 'binary' });
  }

  get<Value, Detail = never>(collection: string, key: string): Promise<StoredDocument<Value, Detail> | undefined> {
    const row = keyOf(collection, key);
    const text = fitsDocumentKey(key) ? this.values.get(row) : undefined;
    if (text === undefined) return Promise.resolve(undefined);
    const document = parse<Value, Detail>(key, text);
    const detail = this.details.get(row);
    if (detail !== undefined) document.detail = JSON.parse(detail) as Detail;
    const bytes = this.bytes.get(row);
    if (bytes) document.bytes = bytes;
    return Promise.resolve(document);
  }

  async put(
    collection: string,
    { key, revision, value, detail, bytes }: StoredDocument<unknown, unknown>,
  ): Promise<boolean> {
    checkDocumentKey(key);
    const row = keyOf(collection, key);
    // Written out now: the caller may change its objects before the transaction runs.
    const text = JSON.stringify({ revision, value });
    const detailText = detail === undefined ? undefined : JSON.stringify(detail);
    checkSize(text, detailText, bytes?.length);
    return write(this.values, () => {
      const stored = this.values.get(row);
      if (revision !== (stored === undefined ? 0 : parse(key, stored).revision) + 1) return false;
      this.values.putSync(row, text);
      if (detailText === undefined) this.details.removeSync(row);
      else this.details.putSync(row, detailText);
      if (bytes) this.bytes.putSync(row, bytes);
      else this.bytes.removeSync(row);
      return true;
    });
  }

  list<Value>(collection: string, prefix = ''): Promise<StoredDocument<Value>[]> {
    if (!fitsDocumentKey(prefix)) return Promise.resolve([]);
    const rows = this.values.getRange(rangeOf(collection, prefix));
    return Promise.resolve(Array.from(rows, ({ key, value }) => parse<Value, never>(memberOf(key), value)));
  }

  async remove(collection: string, prefix: string): Promise<void> {
    if (!fitsDocumentKey(prefix)) return;
    await sweep(this.values, rangeOf(collection, prefix), (row) => {
      this.values.removeSync(row);
      this.details.removeSync(row);
      this.bytes.removeSync(row);
    });
  }
}
