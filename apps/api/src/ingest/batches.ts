import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { sendEvents } from '@economizer/contracts/api/ingest';
import type { Answer } from '@economizer/contracts/api/route';
import { TraceQueue } from '@economizer/platform/ports';
import { Metrics } from '@economizer/platform/service/metrics';
import { Problem } from '../http/problem';
import { AdmissionControl } from './admission-control';
import { receiptMs, unconfirmed } from './unconfirmed';

const refusals = { invalid: 400, forbidden: 403, 'too-large': 413 };

/** Hands trace batches to a recorder. */
@Injectable()
export class Batches {
  private readonly room: AdmissionControl;

  constructor(
    @Inject(TraceQueue) private readonly queue: TraceQueue,
    @Inject(Metrics) metrics: Metrics,
  ) {
    this.room = new AdmissionControl(metrics);
  }

  /** Resolves once the batch is stored. */
  async submit(body: Buffer, grant: Grant): Promise<Answer<typeof sendEvents>> {
    const receipt = await this.room.hold(grant.actor, body, () =>
      this.queue.submit(body, grant, receiptMs).catch(unconfirmed),
    );
    if (receipt.status === 'busy')
      throw new Problem(429, 'Too many batches are waiting. Send this one again in a second.');
    if (receipt.status === 'refused') throw new Problem(refusals[receipt.cause], receipt.detail);
    return receipt;
  }
}
