/** For each quota key and second. */
const maxMs = 150;

/**
 * Parsing batches that we then reject costs time. Past this budget, a sender's batches are rejected without parsing
 * them.
 */
export class RejectionBudget {
  private readonly spent = new Map<string, number>();
  private second = 0;

  isSpent(quotaKey: string): boolean {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.second) this.spent.clear();
    this.second = second;
    return (this.spent.get(quotaKey) ?? 0) >= maxMs;
  }

  /** Charges the time that `parse` takes if it throws or gives nothing. */
  watch<Parsed>(quotaKey: string, parse: () => Parsed | undefined): Parsed | undefined {
    const start = performance.now();
    let parsed: Parsed | undefined;
    try {
      return (parsed = parse());
    } finally {
      if (parsed === undefined) this.spent.set(quotaKey, (this.spent.get(quotaKey) ?? 0) + performance.now() - start);
    }
  }
}
