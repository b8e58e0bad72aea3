import type { Table } from '@economizer/ledger/reports/table';
import type { View } from '@economizer/ledger/reports/views';
import type { Documents } from '@economizer/platform/ports';

/** What a block's summary was made from. It is stored last, so its tables are complete unless they are being replaced. */
export interface Manifest {
  /** The recent pages from this day on are not in it. */
  since: string;
  basis: string;
  /** How many tables each view has. */
  tables: Record<View, number>;
}

type StoredTable = Omit<Table, 'numbers'> & { numbers: string };

const manifests = 'book-summaries';
const tables = 'book-summary-tables';

const tableKey = (block: string, basis: string, view: string, part: number): string =>
  `${block}${basis}/${view}/${part}`;

/** Summaries follow from the ledger's pages, so any replica may replace one and no export holds them. */
export class SummaryStore {
  constructor(private readonly documents: Documents) {}

  /** By block. */
  async manifests(): Promise<Map<string, Manifest>> {
    return new Map((await this.documents.list<Manifest>(manifests)).map(({ key, value }) => [key, value]));
  }

  async manifest(block: string): Promise<Manifest | undefined> {
    return (await this.documents.get<Manifest>(manifests, block))?.value;
  }

  /** Undefined where the summary has been removed meanwhile. */
  async read(block: string, manifest: Manifest, view: View): Promise<Table[] | undefined> {
    const found: Table[] = [];
    while (found.length < manifest.tables[view]) {
      const stored = await this.documents.get<StoredTable>(tables, tableKey(block, manifest.basis, view, found.length));
      if (!stored) return undefined;
      const { buffer, byteOffset, length } = Buffer.from(stored.value.numbers, 'base64');
      const numbers = new Float64Array(buffer, byteOffset, length / Float64Array.BYTES_PER_ELEMENT);
      found.push({ ...stored.value, numbers });
    }
    return found;
  }

  async write(block: string, since: string, basis: string, views: Record<View, Table[]>): Promise<void> {
    await this.remove(block);
    const writes = Object.entries(views).flatMap(([view, parts]) =>
      parts.map((table, part) => {
        const value: StoredTable = { ...table, numbers: Buffer.from(table.numbers.buffer).toString('base64') };
        return this.documents.put(tables, { key: tableKey(block, basis, view, part), revision: 1, value });
      }),
    );
    await Promise.all(writes);
    const counts = Object.fromEntries(Object.entries(views).map(([view, parts]) => [view, parts.length]));
    if (await this.documents.put(manifests, { key: block, revision: 1, value: { since, basis, tables: counts } }))
      return;
    // Another replica was faster. Tables that no manifest names could keep erased data.
    if ((await this.manifest(block))?.basis !== basis) await this.documents.remove(tables, block + basis);
  }

  async remove(block: string): Promise<void> {
    await this.documents.remove(tables, block);
    await this.documents.remove(manifests, block);
  }
}
