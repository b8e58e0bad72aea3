import type { Receipt } from '@economizer/contracts/trace';
import type { Metrics } from '@economizer/platform/service/metrics';
import { busy } from '@economizer/platform/transport/in-flight';
import { shareOf } from '@economizer/platform/transport/share';

/** Past this, overload stays in the adapters' spools. */
const mostBytes = 48_000_000;
/** For one actor in one repository, so that its flood or poison leaves room for the others, here and in the queue. */
const mostPerShare = { batches: 32, bytes: 3_000_000 };

/** The batches that wait for their receipts. The api does not parse them. */
export class WaitingRoom {
  private bytes = 0;
  private readonly shares = new Map<string, { batches: number; bytes: number }>();

  constructor(private readonly metrics: Metrics) {}

  async hold(actor: string, body: Buffer, submit: () => Promise<Receipt>): Promise<Receipt> {
    const key = shareOf(actor, body);
    const share = this.shares.get(key) ?? { batches: 0, bytes: 0 };
    if (this.bytes >= mostBytes || share.batches >= mostPerShare.batches || share.bytes >= mostPerShare.bytes) {
      this.metrics.batches().inc({ status: 'busy' });
      return busy;
    }
    this.shares.set(key, share);
    share.batches += 1;
    share.bytes += body.length;
    this.bytes += body.length;
    try {
      return await submit();
    } finally {
      share.batches -= 1;
      share.bytes -= body.length;
      this.bytes -= body.length;
      if (share.batches === 0) this.shares.delete(key);
    }
  }
}
