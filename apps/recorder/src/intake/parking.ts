import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Parked } from '@economizer/contracts/api/data';
import { hashOf } from '@economizer/contracts/hash';
import { type Delivery, Documents } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';
import { type ParkedDetail, parkedCollection } from '@economizer/platform/streams/collections';

/** Keeps one sender's bad batches from filling the store and the operator's list. */
const maxPerActor = 100;

/** A dead-letter store: keeps batches that could not be recorded, for an operator to see and retry. */
@Injectable()
export class Parking implements OnModuleInit {
  private counts = new Map<string, number>();

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Config) private readonly config: Config,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(Log) private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.background.sweep('Counting parked batches', () => this.tidy());
  }

  async park({ body: bytes, sender }: Delivery, reason: string, repo?: string): Promise<void> {
    const actor = 'actor' in sender ? sender.actor : sender.grant.actor;
    const count = this.counts.get(actor) ?? 0;
    if (count >= maxPerActor) return;
    this.counts.set(actor, count + 1);
    const body = new TextDecoder().decode(bytes);
    const value: Parked = { at: Date.now(), actor, repo, bytes: bytes.length, reason };
    const detail: ParkedDetail = { body, sender };
    await this.documents.put(parkedCollection, { key: hashOf(actor, body), revision: 1, value, detail });
    this.log.warn({ actor, repo, reason }, 'Parked a batch');
  }

  private async tidy(): Promise<void> {
    const oldest = Date.now() - this.config.retentionMs;
    const counts = new Map<string, number>();
    let total = 0;
    for (const { key, value } of await this.documents.list<Parked>(parkedCollection)) {
      if (value.at < oldest) {
        await this.documents.remove(parkedCollection, key);
        continue;
      }
      counts.set(value.actor, (counts.get(value.actor) ?? 0) + 1);
      total += 1;
    }
    this.counts = counts;
    this.metrics.gauge('economizer_parked_batches', 'Batches that could not be recorded.').set(total);
  }
}
