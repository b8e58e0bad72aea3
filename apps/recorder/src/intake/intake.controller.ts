import { Controller, Inject, type OnModuleInit } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import type { Counter } from 'prom-client';
import type { Grant } from '@economizer/contracts/access';
import type { Receipt } from '@economizer/contracts/trace';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { type Delivery, TraceQueue } from '@economizer/platform/ports';
import { Chores } from '@economizer/platform/service/chores';
import { Metrics } from '@economizer/platform/service/metrics';
import { Unrecordable } from '../tasks/recording';
import { Lanes } from './lanes';
import { openEnvelope, partsOf, Refusal } from './opening';
import { Parking } from './parking';

const busy: Receipt = { status: 'busy', retryAfterMs: 1_000 };

/** Answers each trace batch with its receipt. A failure of the store gives none, so the batch comes again. */
@Controller()
export class IntakeController implements OnModuleInit {
  private readonly batches: Counter;

  constructor(
    @Inject(Lanes) private readonly lanes: Lanes,
    @Inject(Parking) private readonly parking: Parking,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(TraceQueue) private readonly queue: TraceQueue,
    @Inject(Chores) private readonly chores: Chores,
    @Inject(Metrics) private readonly metrics: Metrics,
  ) {
    this.batches = metrics.batches();
  }

  async onModuleInit(): Promise<void> {
    const backlog = this.metrics.gauge('economizer_queue_backlog', 'Trace batches that wait for a recorder.');
    await this.chores.sweep('Measuring the queue', async () => backlog.set(await this.queue.backlog()));
  }

  @MessagePattern('traces')
  async receive(delivery: Delivery): Promise<Receipt> {
    const receipt = await this.record(delivery).catch((error: unknown) => {
      this.batches.inc({ status: 'failed' });
      throw error;
    });
    this.batches.inc({ status: receipt.status });
    return receipt;
  }

  private async record(delivery: Delivery): Promise<Receipt> {
    const { body, sender } = delivery;
    if (!this.organisation.loaded) return busy;
    let repo: string | undefined;
    try {
      const grant = 'grant' in sender ? sender.grant : await this.grantOf(sender.actor);
      const envelope = openEnvelope(body, grant);
      repo = envelope.repo;
      if (this.lanes.isFull(repo)) return busy;
      return await this.lanes.record(repo, { parts: partsOf(envelope), grant }, body.length);
    } catch (error) {
      const refusal = error instanceof Unrecordable ? new Refusal('invalid', error.message) : error;
      if (!(refusal instanceof Refusal)) throw error;
      const unheard = 'actor' in sender && refusal.kind === 'invalid';
      if (unheard || error instanceof Unrecordable) await this.parking.park(delivery, refusal.message, repo);
      return refusal.receipt;
    }
  }

  private async grantOf(actor: string): Promise<Grant> {
    // A refusal makes the adapter drop its batch, so it must not rest on a token that we have yet to hear of.
    if (!this.organisation.grantOf(actor)) await this.organisation.refresh();
    const grant = this.organisation.grantOf(actor);
    if (!grant) throw new Refusal('forbidden', `The actor ${actor} has no valid adapter token.`);
    return grant;
  }
}
