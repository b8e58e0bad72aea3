import type { Receipt } from '@economizer/contracts/trace';
import type { Metrics } from '@economizer/platform/service/metrics';
import { busy } from '@economizer/platform/transport/in-flight';
import { Load, Quotas } from '@economizer/platform/transport/load';
import { quotaKeyOf } from '@economizer/platform/transport/quota-key';

/** Past this, adapters are told to keep their batches and retry. */
const maxBytes = 48_000_000;

/** Limits the batches that wait for a receipt, in total and for each sender, without parsing them. */
export class AdmissionControl {
  private readonly all = new Load();
  private readonly quotas = new Quotas();

  constructor(private readonly metrics: Metrics) {}

  async hold(actor: string, body: Buffer, submit: () => Promise<Receipt>): Promise<Receipt> {
    const quotaKey = quotaKeyOf(actor, body);
    if (this.all.bytes >= maxBytes || this.quotas.isFull(quotaKey)) {
      this.metrics.batches().inc({ status: 'busy' });
      return busy;
    }
    return this.all.carry(body.length, () => this.quotas.carry(quotaKey, body.length, submit));
  }
}
