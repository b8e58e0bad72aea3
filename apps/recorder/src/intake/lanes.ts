import { Inject, Injectable } from '@nestjs/common';
import type { Receipt } from '@economizer/contracts/trace';
import { Shares } from '@economizer/platform/transport/load';
import { type Batch, Recording, Unrecordable } from '../tasks/recording';

interface Waiting {
  batch: Batch;
  resolve: (receipt: Receipt) => void;
  reject: (error: unknown) => void;
}

/** A repository's batches that arrive during one write share the next. A repository that floods is told to wait. */
@Injectable()
export class Lanes {
  private readonly shares = new Shares();
  /** For each repository that is being written to. */
  private readonly waiting = new Map<string, Waiting[]>();

  constructor(@Inject(Recording) private readonly recording: Recording) {}

  isFull(repo: string): boolean {
    return this.shares.isFull(repo);
  }

  record(repo: string, batch: Batch, bytes: number): Promise<Receipt> {
    return this.shares.carry(
      repo,
      bytes,
      () =>
        new Promise((resolve, reject) => {
          const entry = { batch, resolve, reject };
          if (!this.waiting.get(repo)?.push(entry)) void this.drain(repo, [entry]);
        }),
    );
  }

  private async drain(repo: string, lane: Waiting[]): Promise<void> {
    this.waiting.set(repo, lane);
    while (lane.length > 0) await this.write(repo, lane.splice(0));
    this.waiting.delete(repo);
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
