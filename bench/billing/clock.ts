const weekMs = 7 * 86_400_000;

/**
 * Simulated time. It stands still but for a person's pause and the model's time over a reply, and so does not depend on
 * the machine's speed. The agents keep the real time, so it can tell what it showed at any real moment.
 */
export class Clock {
  private readonly start = Date.now() - weekMs;
  private readonly marks: { real: number; shown: number }[] = [];

  get now(): number {
    return this.shownAt(Infinity);
  }

  advance(seconds: number): void {
    this.marks.push({ real: Date.now(), shown: this.now + seconds * 1000 });
  }

  shownAt(real: number): number {
    return this.marks.findLast((mark) => mark.real <= real)?.shown ?? this.start;
  }

  /** A batch of traces, with each of its times in simulated time. */
  restamp(batch: string): string {
    const isTime = (key: string): boolean => key === 'at' || key === 'startedAt';
    return JSON.stringify(
      JSON.parse(batch, (key, value: unknown) => (isTime(key) ? this.shownAt(Number(value)) : value)),
    );
  }
}
