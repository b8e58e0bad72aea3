import { count } from '@economizer/format/figures';

const barWidth = 24;
const redrawMs = 80;

/** A progress bar on standard error. It draws only on a terminal. */
export class Progress {
  private done = 0;
  private drawnAt = -Infinity;

  constructor(
    private readonly label: string,
    private readonly total: number,
  ) {}

  advance(): void {
    this.done += 1;
    if (!process.stderr.isTTY || performance.now() - this.drawnAt < redrawMs) return;
    this.drawnAt = performance.now();
    const bar = '█'.repeat(Math.round(barWidth * Math.min(1, this.done / this.total))).padEnd(barWidth, '░');
    process.stderr.write(`\r\x1b[K${this.label} ${bar} ${count(this.done)}/${count(this.total)}`);
  }

  /** Call before printing anything else, and at the end. */
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
