import { Inject, Injectable } from '@nestjs/common';
import type { Receipt } from '@economizer/contracts/trace';
import { type Batch, Recording, Unrecordable } from '../tasks/recording';

/** A third of what a recorder handles at once. */
const mostPerRepository = { batches: 24, bytes: 2_500_000 };

interface Waiting {
  batch: Batch;
  bytes: number;
  resolve: (receipt: Receipt) => void;
  reject: (error: unknown) => void;
}

interface Lane {
  waiting: Waiting[];
  batches: number;
  bytes: number;
}

/** A repository's batches that arrive during one write share the next. A repository that floods is told to wait. */
@Injectable()
export class Lanes {
  private readonly lanes = new Map<string, Lane>();

  constructor(@Inject(Recording) private readonly recording: Recording) {}

  isFull(repo: string): boolean {
    const { batches = 0, bytes = 0 } = this.lanes.get(repo) ?? {};
    return batches >= mostPerRepository.batches || bytes >= mostPerRepository.bytes;
  }

  record(repo: string, batch: Batch, bytes: number): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      const lane = this.lanes.get(repo) ?? { waiting: [], batches: 0, bytes: 0 };
      lane.waiting.push({ batch, bytes, resolve, reject });
      lane.batches += 1;
      lane.bytes += bytes;
      if (this.lanes.has(repo)) return;
      this.lanes.set(repo, lane);
      void this.drain(repo, lane);
    });
  }

  private async drain(repo: string, lane: Lane): Promise<void> {
    while (lane.waiting.length > 0) {
      const group = lane.waiting.splice(0);
      await this.write(repo, group);
      lane.batches -= group.length;
      for (const { bytes } of group) lane.bytes -= bytes;
    }
    this.lanes.delete(repo);
  }

  private async write(repo: string, group: Waiting[]): Promise<void> {
    try {
      const receipts = await this.recording.record(
        repo,
        group.map(({ batch }) => batch),
      );
      receipts.forEach((receipt, index) => group[index]?.resolve(receipt));
    } catch (error) {
      // Find the batch at fault, so that the others are stored.
      if (error instanceof Unrecordable && group.length > 1) for (const each of group) await this.write(repo, [each]);
      else for (const { reject } of group) reject(error);
    }
  }
}
