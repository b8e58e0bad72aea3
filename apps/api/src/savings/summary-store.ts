import type { Table } from '@economizer/ledger/reports/table';
import { type Contents, contentsOf, type View } from '@economizer/ledger/reports/views';
import type { Documents } from '@economizer/platform/ports';
import { LRUCache } from 'lru-cache';

/** What a block's summary was made from. It is stored last, so its tables are complete unless they are being replaced. */
export interface Manifest {
  /** The recent pages from this day on are not in it. */
  since: string;
  basis: string;
  contents: Contents;
}

const manifests = 'book-summaries';
const tables = 'book-summary-tables';

const manifestsKept = 5_000;

const tableKey = (block: string, basis: string, view: string, part: number): string =>
  `${block}${basis}/${view}/${part}`;

/** Summaries follow from the ledger's pages, so any replica may replace one and no export holds them. */
export class SummaryStore {
  /** They may be out of date: their tables are then gone, or have another basis than the reader's. */
  private readonly known = new LRUCache<string, Manifest>({ max: manifestsKept });

  constructor(private readonly documents: Documents) {}

  /** By block. */
  async manifests(): Promise<Map<string, Manifest>> {
    const stored = await this.documents.list<Manifest>(manifests);
    this.known.clear();
    for (const { key, value } of stored) this.known.set(key, value);
    return new Map(stored.map(({ key, value }) => [key, value]));
  }

  /** A block's manifest, if it `holds`. */
  async manifest(block: string, holds: (manifest: Manifest) => boolean): Promise<Manifest | undefined> {
    const known = this.known.get(block);
    if (known && holds(known)) return known;
    const stored = (await this.documents.get<Manifest>(manifests, block))?.value;
    this.known.set(block, stored);
    return stored && holds(stored) ? stored : undefined;
  }

  /** Undefined where the summary has been removed meanwhile. */
  async read(
    block: string,
    { basis, contents }: Manifest,
    view: View,
    parts = [...contents[view].keys()],
  ): Promise<Table[] | undefined> {
    const found: Table[] = [];
    const gets = parts.map((part) =>
      this.documents.get<Omit<Table, 'numbers'>>(tables, tableKey(block, basis, view, part)),
    );
    for (const stored of await Promise.all(gets)) {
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
    const value: Manifest = { since, basis, contents: contentsOf(views) };
    if (await this.documents.put(manifests, { key: block, revision: 1, value })) return;
    // Another replica was faster. Tables that no manifest names could keep erased data.
    if (!(await this.manifest(block, (theirs) => theirs.basis === basis)))
      await this.documents.remove(tables, block + basis);
  }

  async remove(block: string): Promise<void> {
    this.known.delete(block);
    await this.documents.remove(tables, block);
    await this.documents.remove(manifests, block);
  }
}
