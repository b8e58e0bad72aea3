interface Bound {
  batches: number;
  bytes: number;
}

/** A third of what a recorder handles at once, so that one repository's flood leaves room for the others. */
const maxPerRepository: Bound = { batches: 24, bytes: 1_500_000 };

/** Counts the batches and bytes that are in flight. */
export class Load {
  batches = 0;
  bytes = 0;

  reaches(bound: Bound): boolean {
    return this.batches >= bound.batches || this.bytes >= bound.bytes;
  }

  /** Counts a batch for as long as `work` takes. */
  async carry<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
    this.batches += 1;
    this.bytes += bytes;
    try {
      return await work();
    } finally {
      this.batches -= 1;
      this.bytes -= bytes;
    }
  }
}

/** Limits the batches in flight for each key. */
export class Quotas {
  private readonly loads = new Map<string, Load>();

  isFull(key: string): boolean {
    return this.loads.get(key)?.reaches(maxPerRepository) ?? false;
  }

  carry<Result>(key: string, bytes: number, work: () => Promise<Result>): Promise<Result> {
    const load = this.loads.get(key) ?? new Load();
    this.loads.set(key, load);
    return load.carry(bytes, work).finally(() => {
      if (load.batches === 0 && this.loads.get(key) === load) this.loads.delete(key);
    });
  }
}
