interface Bound {
  batches: number;
  bytes: number;
}

/** For one repository, so that its flood leaves room for the others: a third of what a recorder handles at once. */
const mostPerRepository: Bound = { batches: 24, bytes: 1_500_000 };

/** The batches that are under way in one place. */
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

/** A load for each key that has one. */
export class Shares {
  private readonly loads = new Map<string, Load>();

  isFull(key: string): boolean {
    return this.loads.get(key)?.reaches(mostPerRepository) ?? false;
  }

  carry<Result>(key: string, bytes: number, work: () => Promise<Result>): Promise<Result> {
    const load = this.loads.get(key) ?? new Load();
    this.loads.set(key, load);
    return load.carry(bytes, work).finally(() => {
      if (load.batches === 0 && this.loads.get(key) === load) this.loads.delete(key);
    });
  }
}
