import { Controller, Inject, type OnModuleInit } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import type { Counter } from 'prom-client';
import type { Grant } from '@economizer/contracts/access';
import type { Receipt } from '@economizer/contracts/trace';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { type Delivery, TraceQueue } from '@economizer/platform/ports';
import { Chores } from '@economizer/platform/service/chores';
import { Metrics } from '@economizer/platform/service/metrics';
import { busy } from '@economizer/platform/transport/in-flight';
import { claimedRepo, shareOf } from '@economizer/platform/transport/share';
import { Unrecordable } from '../tasks/recording';
import { Lanes } from './lanes';
import { openEnvelope, partsOf, Refusal } from './opening';
import { Parking } from './parking';
import { Waste } from './waste';

/** Answers each trace batch with its receipt. A failure of the store gives none, so the batch comes again. */
@Controller()
export class IntakeController implements OnModuleInit {
  private readonly batches: Counter;
  private readonly waste = new Waste();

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
    if (!this.organisation.loaded || this.lanes.isFull(claimedRepo(body))) return busy;
    let repo: string | undefined;
    try {
      const grant = 'grant' in sender ? sender.grant : await this.grantOf(sender.actor);
      const share = shareOf(grant.actor, body);
      // The api's waiting room has bounded what came over HTTP.
      if ('actor' in sender && this.waste.isExcessive(share)) return busy;
      const opened = this.waste.watch(share, () => {
        const envelope = openEnvelope(body, grant);
        repo = envelope.repo;
        return this.lanes.isFull(repo) ? undefined : { repo, parts: partsOf(envelope) };
      });
      return opened ? await this.lanes.record(opened.repo, { parts: opened.parts, grant }, body.length) : busy;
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
