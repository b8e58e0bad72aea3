import type { LearnerName, Records } from '@economizer/contracts/learner';
import type { Documents, StoredDocument } from '@economizer/platform/ports';
import { pageKey, recordCollection, type VersionedRecord } from './storage';

interface Loaded {
  stored: StoredDocument<VersionedRecord> | undefined;
  value: unknown;
  /** The last event that set it. */
  setAt?: number;
}

/** A learner's records from one stored checkpoint to the next. The store joins their reads and writes into few queries. */
export class RecordBuffer {
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly documents: Documents,
    private readonly learner: LearnerName,
    private readonly repo: string,
    private readonly generation: string,
    /** Of the stored checkpoint. */
    private readonly position: number,
  ) {}

  /**
   * Loads records until `needs` names no new one. False where another replica has moved so far on that a record no
   * longer has its version for our position.
   */
  async load(needs: (records: Pick<Records, 'get'>) => string[]): Promise<boolean> {
    const records = { get: (key: string) => this.loaded.get(key)?.value };
    for (;;) {
      const missing = new Set(needs(records).filter((key) => !this.loaded.has(key)));
      if (missing.size === 0) return true;
      if ((await Promise.all(Array.from(missing, (key) => this.read(key)))).includes(false)) return false;
    }
  }

  /** The records as a rule sees them at one event. */
  at(seq: number): Records {
    const loaded = (key: string): Loaded => {
      const record = this.loaded.get(key);
      if (!record) throw new Error(`The record ${key} was not named by \`needs\`.`);
      return record;
    };
    return { get: (key) => loaded(key).value, set: (key, value) => Object.assign(loaded(key), { value, setAt: seq }) };
  }

  async flush(): Promise<void> {
    await Promise.all(Array.from(this.loaded, ([key, record]) => this.write(key, record)));
  }

  private async read(key: string): Promise<boolean> {
    const stored = await this.documents.get<VersionedRecord>(recordCollection(this.learner), this.documentKey(key));
    const { floor = 0, versions = [] } = stored?.value ?? {};
    // A copy, since rules change it in place and the stored version must stay.
    const value = structuredClone(versions.findLast(({ seq }) => seq <= this.position)?.value);
    this.loaded.set(key, { stored, value });
    return floor <= this.position;
  }

  private async write(key: string, { stored, value, setAt }: Loaded): Promise<void> {
    if (setAt === undefined) return;
    const change = (record?: VersionedRecord): VersionedRecord | undefined =>
      withVersion(record ?? { floor: 0, versions: [] }, { seq: setAt, value }, this.position);
    const [collection, documentKey] = [recordCollection(this.learner), this.documentKey(key)];
    // `update` would first look again for a record that we know to be new.
    if (!stored && (await this.documents.put(collection, { key: documentKey, revision: 1, value: change() }))) return;
    await this.documents.update(collection, documentKey, change, stored);
  }

  private documentKey(key: string): string {
    return pageKey(this.repo, this.generation, key);
  }
}

/** Undefined where no reader lacks the version. Every replica derives the same value at the same event. */
function withVersion(
  record: VersionedRecord,
  version: VersionedRecord['versions'][number],
  position: number,
): VersionedRecord | undefined {
  if (version.seq <= record.floor || record.versions.some(({ seq }) => seq === version.seq)) return undefined;
  const floor = Math.max(record.floor, position);
  const versions = [...record.versions, version].sort((a, b) => a.seq - b.seq);
  const current = versions.findLastIndex(({ seq }) => seq <= floor);
  return { floor, versions: versions.slice(Math.max(0, current)) };
}
