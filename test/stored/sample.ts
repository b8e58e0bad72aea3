import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as os from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { BSON, type Db, type Document, type IndexDescription, MongoClient } from 'mongodb';

export const samplesFolder = join(__dirname, 'fixtures');
const databaseFile = 'economizer.mdb';

type Dump = { name: string; indexes: IndexDescription[]; rows: Document[] }[];

async function withDatabase(url: string, work: (database: Db) => Promise<void>) {
  const client = new MongoClient(url, { runtimeAdapters: { os } });
  await work(client.db()).finally(() => client.close());
}

/** The same data as one release stored it in each of its three forms. */
export class Sample {
  readonly exportFile: string;
  readonly factsFile: string;
  private readonly folder: string;

  constructor(release: string) {
    this.folder = join(samplesFolder, release);
    this.exportFile = join(this.folder, 'export.jsonl.gz');
    this.factsFile = join(this.folder, 'facts.json');
  }

  exportedLines(): any[] {
    const lines = gunzipSync(readFileSync(this.exportFile)).toString().trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  }

  saveFolder(data: string) {
    this.write(databaseFile, readFileSync(join(data, databaseFile)));
  }

  restoreFolder(data: string) {
    mkdirSync(data);
    writeFileSync(join(data, databaseFile), this.read(databaseFile));
  }

  /** Every row and index, as Extended JSON that keeps each number's type. */
  saveMongodb(url: string) {
    return withDatabase(url, async (database) => {
      const dump: Dump = [];
      for (const each of await database.collections()) {
        const rows = await each.find({}, { promoteValues: false }).toArray();
        dump.push({ name: each.collectionName, indexes: await each.indexes(), rows });
      }
      this.write('mongodb.json', BSON.EJSON.stringify(dump, { relaxed: false }));
    });
  }

  restoreMongodb(url: string) {
    return withDatabase(url, async (database) => {
      const dump: Dump = BSON.EJSON.parse(this.read('mongodb.json').toString(), { relaxed: false });
      for (const { name, indexes, rows } of dump) {
        await database.collection(name).insertMany(rows);
        await database.command({ createIndexes: name, indexes });
      }
    });
  }

  private write(name: string, content: string | Buffer) {
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(join(this.folder, `${name}.gz`), gzipSync(content, { level: 9 }));
  }

  private read(name: string): Buffer {
    return gunzipSync(readFileSync(join(this.folder, `${name}.gz`)));
  }
}
