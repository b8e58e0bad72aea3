/** For each share and second. */
const mostMs = 150;

/** The time spent parsing batches that were then turned away. A share that has wasted too much waits unparsed. */
export class Waste {
  private readonly spent = new Map<string, number>();
  private second = 0;

  isExcessive(share: string): boolean {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.second) this.spent.clear();
    this.second = second;
    return (this.spent.get(share) ?? 0) >= mostMs;
  }

  /** `open` wastes its time where it throws or gives nothing. */
  watch<Opened>(share: string, open: () => Opened | undefined): Opened | undefined {
    const start = performance.now();
    let opened: Opened | undefined;
    try {
      return (opened = open());
    } finally {
      if (opened === undefined) this.spent.set(share, (this.spent.get(share) ?? 0) + performance.now() - start);
    }
  }
}
