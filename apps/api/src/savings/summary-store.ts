import type { Table } from '@economizer/ledger/reports/table';
import { type Sizes, sizesOf, type View } from '@economizer/ledger/reports/views';
import type { Documents } from '@economizer/platform/ports';

/** What a block's summary was made from. It is stored last, so its tables are complete unless they are being replaced. */
export interface Manifest {
  /** The recent pages from this day on are not in it. */
  since: string;
  basis: string;
  sizes: Sizes;
}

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
    while (found.length < manifest.sizes[view].length) {
      const stored = await this.documents.get<Omit<Table, 'numbers'>>(
        tables,
        tableKey(block, manifest.basis, view, found.length),
      );
      if (!stored?.bytes) return undefined;
      // Copied, since numbers must start at a multiple of eight bytes.
      found.push({ ...stored.value, numbers: new Float64Array(new Uint8Array(stored.bytes).buffer) });
    }
    return found;
  }

  async write(block: string, since: string, basis: string, views: ReadonlyMap<View, Table[]>): Promise<void> {
    await this.remove(block);
    const writes = [...views].flatMap(([view, parts]) =>
      parts.map(({ numbers, ...value }, part) => {
        const key = tableKey(block, basis, view, part);
        return this.documents.put(tables, { key, revision: 1, value, bytes: new Uint8Array(numbers.buffer) });
      }),
    );
    await Promise.all(writes);
    const value: Manifest = { since, basis, sizes: sizesOf(views) };
    if (await this.documents.put(manifests, { key: block, revision: 1, value })) return;
    // Another replica was faster. Tables that no manifest names could keep erased data.
    if ((await this.manifest(block))?.basis !== basis) await this.documents.remove(tables, block + basis);
  }

  async remove(block: string): Promise<void> {
    await this.documents.remove(tables, block);
    await this.documents.remove(manifests, block);
  }
}
