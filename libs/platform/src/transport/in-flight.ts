import { EventEmitter, once } from 'node:events';
import type { Receipt } from '@economizer/contracts/trace';
import { Load } from './load';

/** The most that the api buffers for the queue. Past this, batches wait in their adapters' spools. */
export const maxWaitingBytes = 32_000_000;
export const busy: Receipt = { status: 'busy', retryAfterMs: 1_000 };

/** A parsed batch takes several times its size in memory. */
const maxHandled = { batches: 64, bytes: 4_000_000 };

/** The batches that one consumer is handling, bounded in number and in size. */
export class InFlight {
  private readonly load = new Load();
  private readonly changes = new EventEmitter();

  get full(): boolean {
    return this.load.reaches(maxHandled);
  }

  /** `work` must not reject. */
  async run(bytes: number, work: () => Promise<void>): Promise<void> {
    await this.load.carry(bytes, work);
    this.changes.emit('done');
  }

  async room(): Promise<void> {
    while (this.full) await once(this.changes, 'done');
  }

  async drained(): Promise<void> {
    while (this.load.batches > 0) await once(this.changes, 'done');
  }
}
