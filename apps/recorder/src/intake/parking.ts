import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Parked } from '@economizer/contracts/api/data';
import { hashOf } from '@economizer/contracts/hash';
import { type Delivery, Documents } from '@economizer/platform/ports';
import { Chores } from '@economizer/platform/service/chores';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';
import { type ParkedDetail, parkedShelf } from '@economizer/platform/streams/shelves';

/** So that poison fills neither the store nor an operator's list. */
const mostPerActor = 100;

/** Keeps batches that could not be recorded where an operator can see and retry them. */
@Injectable()
export class Parking implements OnModuleInit {
  private counts = new Map<string, number>();

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Config) private readonly config: Config,
    @Inject(Chores) private readonly chores: Chores,
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(Log) private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.chores.sweep('Counting parked batches', () => this.tidy());
  }

  async park({ body: bytes, sender }: Delivery, reason: string, repo?: string): Promise<void> {
    const actor = 'actor' in sender ? sender.actor : sender.grant.actor;
    const count = this.counts.get(actor) ?? 0;
    if (count >= mostPerActor) return;
    this.counts.set(actor, count + 1);
    const body = new TextDecoder().decode(bytes);
    const value: Parked = { at: Date.now(), actor, repo, bytes: bytes.length, reason };
    const detail: ParkedDetail = { body, sender };
    await this.documents.put(parkedShelf, { key: hashOf(actor, body), revision: 1, value, detail });
    this.log.warn({ actor, repo, reason }, 'Parked a batch');
  }

  private async tidy(): Promise<void> {
    const oldest = Date.now() - this.config.retentionMs;
    const counts = new Map<string, number>();
    let total = 0;
    for (const { key, value } of await this.documents.list<Parked>(parkedShelf)) {
      if (value.at < oldest) {
        await this.documents.remove(parkedShelf, key);
        continue;
      }
      counts.set(value.actor, (counts.get(value.actor) ?? 0) + 1);
      total += 1;
    }
    this.counts = counts;
    this.metrics.gauge('economizer_parked_batches', 'Batches that could not be recorded.').set(total);
  }
}
