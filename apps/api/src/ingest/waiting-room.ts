import type { Receipt } from '@economizer/contracts/trace';
import type { Metrics } from '@economizer/platform/service/metrics';
import { busy } from '@economizer/platform/transport/in-flight';
import { Load, Shares } from '@economizer/platform/transport/load';
import { shareOf } from '@economizer/platform/transport/share';

/** Past this, overload stays in the adapters' spools. */
const mostBytes = 48_000_000;

/** The batches that wait for their receipts. What a recorder would parse and then turn away is turned away unparsed. */
export class WaitingRoom {
  private readonly all = new Load();
  private readonly shares = new Shares();

  constructor(private readonly metrics: Metrics) {}

  async hold(actor: string, body: Buffer, submit: () => Promise<Receipt>): Promise<Receipt> {
    const share = shareOf(actor, body);
    if (this.all.bytes >= mostBytes || this.shares.isFull(share)) {
      this.metrics.batches().inc({ status: 'busy' });
      return busy;
    }
    return this.all.carry(body.length, () => this.shares.carry(share, body.length, submit));
  }
}
