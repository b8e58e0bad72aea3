import { Catch, Controller, Inject, type OnModuleInit, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import type { Counter } from 'prom-client';
import { type Observable, throwError } from 'rxjs';
import type { Grant } from '@economizer/contracts/access';
import type { Receipt } from '@economizer/contracts/trace';
import { Organisation } from '@economizer/runtime/organisation';
import { type Delivery, DiskFailure, TraceQueue } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Metrics } from '@economizer/platform/service/metrics';
import { busy } from '@economizer/platform/transport/in-flight';
import { claimedRepo, quotaKeyOf } from '@economizer/platform/transport/quota-key';
import { BeingMoved, UnrecordableTask } from '../tasks/recording';
import { Runaways } from '../tasks/runaways';
import { BatchWriter } from './batch-writer';
import { parseEnvelope, partsOf, Refusal } from './validation';
import { Parking } from './parking';
import { RejectionBudget } from './rejection-budget';

/** Lets the api tell the sender of the disk. Nest logs and hides any other error. */
@Catch(DiskFailure)
class DiskFailureFilter implements RpcExceptionFilter {
  catch(failure: DiskFailure): Observable<never> {
    return throwError(() => failure);
  }
}

/** Answers each trace batch with its receipt. A failure of the store gives none, so the batch comes again. */
@Controller()
export class IntakeController implements OnModuleInit {
  private readonly batches: Counter;
  private readonly rejections = new RejectionBudget();

  constructor(
    @Inject(BatchWriter) private readonly writer: BatchWriter,
    @Inject(Runaways) private readonly runaways: Runaways,
    @Inject(Parking) private readonly parking: Parking,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(TraceQueue) private readonly queue: TraceQueue,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Metrics) private readonly metrics: Metrics,
  ) {
    this.batches = metrics.batches();
  }

  async onModuleInit(): Promise<void> {
    const backlog = this.metrics.gauge('economizer_queue_backlog', 'Trace batches that wait for a recorder.');
    await this.background.sweep('Measuring the queue', async () => backlog.set(await this.queue.backlog()));
  }

  @MessagePattern('traces')
  @UseFilters(new DiskFailureFilter())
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
    if (!this.organisation.loaded || this.writer.isFull(claimedRepo(body))) return busy;
    let repo: string | undefined;
    try {
      const grant = 'grant' in sender ? sender.grant : await this.grantOf(sender.actor);
      const quotaKey = quotaKeyOf(grant.actor, body);
      // For batches that came over HTTP, the api's admission control has done this.
      if ('actor' in sender && this.rejections.isSpent(quotaKey)) return busy;
      const parsed = this.rejections.watch(quotaKey, () => {
        const envelope = parseEnvelope(body, grant, this.organisation);
        repo = envelope.repo;
        return this.writer.isFull(repo) ? undefined : { repo, alias: envelope.alias, parts: partsOf(envelope) };
      });
      if (!parsed) return busy;
      if (parsed.alias) {
        // A task stays where it is first counted, so it must not follow an alias whose removal we have yet to hear of.
        await this.organisation.refresh();
        if (this.organisation.keyOf(parsed.alias) !== parsed.repo) return await this.record(delivery);
      }
      const receipt = await this.writer.record(parsed.repo, { parts: parsed.parts, grant }, body.length);
      if (receipt.status === 'stored') this.runaways.watch(parsed.repo, parsed.parts);
      return receipt;
    } catch (error) {
      if (error instanceof BeingMoved) return busy;
      const refusal = error instanceof UnrecordableTask ? new Refusal('invalid', error.message) : error;
      if (!(refusal instanceof Refusal)) throw error;
      const mayMissReceipt = 'actor' in sender && refusal.kind === 'invalid';
      if (mayMissReceipt || error instanceof UnrecordableTask) await this.parking.park(delivery, refusal.message, repo);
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
