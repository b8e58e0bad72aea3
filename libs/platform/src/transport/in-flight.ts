import { EventEmitter, once } from 'node:events';
import type { Receipt } from '@economizer/contracts/trace';

/** What a sender holds until the queue has taken it. Past this, batches wait in their adapters' spools. */
export const mostWaitingBytes = 32_000_000;
export const busy: Receipt = { status: 'busy', retryAfterMs: 1_000 };

const mostBatches = 64;
/** A parsed batch takes several times its size in memory. */
const mostBytes = 8_000_000;

/** The batches that one consumer is handling, bounded in number and in size. */
export class InFlight {
  private batches = 0;
  private bytes = 0;
  private readonly changes = new EventEmitter();

  get full(): boolean {
    return this.batches >= mostBatches || this.bytes >= mostBytes;
  }

  /** `work` must not reject. */
  async run(bytes: number, work: () => Promise<void>): Promise<void> {
    this.batches += 1;
    this.bytes += bytes;
    await work();
    this.batches -= 1;
    this.bytes -= bytes;
    this.changes.emit('done');
  }

  async room(): Promise<void> {
    while (this.full) await once(this.changes, 'done');
  }

  async drained(): Promise<void> {
    while (this.batches > 0) await once(this.changes, 'done');
  }
}
