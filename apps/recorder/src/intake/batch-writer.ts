import { Inject, Injectable } from '@nestjs/common';
import type { Receipt } from '@economizer/contracts/trace';
import { batchedByKey } from '@economizer/platform/batching';
import { Gathering } from '@economizer/platform/gathering';
import { Quotas } from '@economizer/platform/transport/load';
import { type Batch, Recording, UnrecordableTask } from '../tasks/recording';

/** Writes a repository's concurrent batches together, and limits how many it may have in flight. */
@Injectable()
export class BatchWriter {
  private readonly quotas = new Quotas();
  /** Senders wait for their receipts, so the tick is short. A recorder takes 64 batches at once. */
  private readonly gathering = new Gathering(500, 32);
  private readonly recordTogether = batchedByKey((repo, batches: Batch[]) => this.recording.record(repo, batches));

  constructor(@Inject(Recording) private readonly recording: Recording) {}

  isFull(repo: string): boolean {
    return this.quotas.isFull(repo);
  }

  record(repo: string, batch: Batch, bytes: number): Promise<Receipt> {
    return this.quotas.carry(repo, bytes, async () => {
      await this.gathering.wait(batch.grant.actor);
      const receiptOf = await this.recordTogether(repo, batch).catch((error: unknown) => {
        // Another batch of the write may be at fault, so each tries alone.
        if (error instanceof UnrecordableTask) return this.recording.record(repo, [batch]);
        throw error;
      });
      return receiptOf(batch);
    });
  }
}
