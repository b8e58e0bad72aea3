import { Inject, Injectable } from '@nestjs/common';
import type { Receipt } from '@economizer/contracts/trace';
import { groupedByKey } from '@economizer/platform/grouped';
import { Shares } from '@economizer/platform/transport/load';
import { type Batch, Recording, Unrecordable } from '../tasks/recording';

/** A repository's batches that arrive during one write share the next. A repository that floods is told to wait. */
@Injectable()
export class Lanes {
  private readonly shares = new Shares();
  private readonly recordTogether = groupedByKey((repo, batches: Batch[]) => this.recording.record(repo, batches));

  constructor(@Inject(Recording) private readonly recording: Recording) {}

  isFull(repo: string): boolean {
    return this.shares.isFull(repo);
  }

  record(repo: string, batch: Batch, bytes: number): Promise<Receipt> {
    return this.shares.carry(repo, bytes, async () => {
      const receiptOf = await this.recordTogether(repo, batch).catch((error: unknown) => {
        // Another batch of the write may be at fault, so each tries alone.
        if (error instanceof Unrecordable) return this.recording.record(repo, [batch]);
        throw error;
      });
      return receiptOf(batch);
    });
  }
}
