/** Longer than any stream, so that no simulated time lies in the future. */
const headStartMs = 30 * 86_400_000;

/**
 * Simulated time. It stands still but for the recorded time before each prompt and request, and so does not depend on
 * the machine's speed. The agents keep the real time, so it can tell what it showed at any real moment.
 */
export class Clock {
  private readonly start = Date.now() - headStartMs;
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
