import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { eventKeys, type NewEvent } from '@economizer/contracts/events';
import type { ModelId, PricesAdopted } from '@economizer/contracts/prices';
import { ledger } from '@economizer/ledger/learner';
import { Bus, EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Streams } from '@economizer/platform/streams/streams';
import { type AdoptedPrices, noPrices, pricesDue } from '@economizer/pricing/adoption';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { SectionMirror } from '@economizer/runtime/projections/section-mirror';

/**
 * Keeps each stream's prices current. A task's models are adopted just before it. Any other model, such as our own or
 * those of a stream from an earlier release, is adopted once the ledger has asked for it.
 */
@Injectable()
export class PriceAdoption implements OnModuleInit {
  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  async onModuleInit(): Promise<void> {
    const mirror = new SectionMirror(ledger, this.projections);
    await mirror.start(this.bus, this.organisation, (repo, { prices }) => {
      if (prices.wanted.length > 0) this.background.run('Adopting prices', () => this.update(repo, prices));
    });
    const updateChanged = (): Promise<void> => mirror.sweep((repo, { prices }) => this.update(repo, prices));
    void this.background.sweep('Looking for outdated prices', updateChanged, { vital: false });
  }

  /** The event that a stream needs before it can price these models, if it needs one. */
  async due(repo: string, used: readonly ModelId[]): Promise<NewEvent[]> {
    const key = eventKeys.prices(repo);
    const stored = (await this.events.latest([key])).get(key)?.event;
    const last = stored?.type === 'prices-adopted' ? stored : noPrices();
    if (!this.next(repo, last, used)) return [];
    // Another replica may have adopted a price that we have yet to hear of.
    await this.organisation.refresh();
    const event = this.next(repo, last, used);
    return event ? [{ key, event }] : [];
  }

  private async update(repo: string, held: AdoptedPrices): Promise<void> {
    if (!this.background.ended && this.next(repo, held, held.wanted))
      await this.streams.update(repo, () => this.due(repo, held.wanted));
  }

  private next(repo: string, last: Omit<PricesAdopted, 'type'>, used: readonly ModelId[]): PricesAdopted | undefined {
    return pricesDue(last, used, this.organisation.settingsFor(repo).ledger.prices);
  }
}
