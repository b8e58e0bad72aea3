import { randomUUID } from 'node:crypto';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { accountOf } from '@economizer/budgets/accounts';
import { eventKeys } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import { organisationStream } from '@economizer/contracts/organisation';
import { Alerts } from '@economizer/runtime/alerts';
import { Organisation } from '@economizer/runtime/organisation';
import { type Erasure, Platform } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Streams } from '@economizer/platform/streams/streams';
import { Sections } from '../policy/sections';
import { Versions } from '../policy/versions';
import { Books } from '../savings/books';
import { blank } from './blanking';

/** Erasures that have begun and not ended. */
export const unfinishedCollection = 'erasures';
/** A replica renews its lease on an erasure at every sweep. After this many missed, another takes over. */
const sweepsUntilAbandoned = 3;

interface Rebuild {
  repo: string;
  head: number;
}

export interface Unfinished {
  erasure: Erasure;
  admin: string;
  /** The id of the newest attempt. Only that attempt may mark the erasure as finished. */
  attempt: string;
  renewedAt: number;
  /** Once the data is gone: the repositories that have yet to be learned again. */
  rebuilds?: Rebuild[];
}

/** Carries erasures out, and finishes those that a crash or an outage cut short. */
@Injectable()
export class Erasures implements OnModuleInit {
  private readonly attempts = new Set<string>();

  constructor(
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Books) private readonly books: Books,
    @Inject(Alerts) private readonly alerts: Alerts,
    @Inject(Config) private readonly config: Config,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onModuleInit(): void {
    void this.background.sweep('Looking for unfinished erasures', () => this.resume(), { vital: false });
  }

  async erase(erasure: Erasure, admin: string): Promise<Rebuild[]> {
    const value: Unfinished = { erasure, admin, attempt: randomUUID(), renewedAt: Date.now() };
    const stored = await this.platform.documents.update(unfinishedCollection, hashOf(erasure), () => value);
    return this.carryOut(value, stored?.revision !== 1);
  }

  private async resume(): Promise<void> {
    const { documents } = this.platform;
    for (const { key, revision, value: found } of await documents.list<Unfinished>(unfinishedCollection)) {
      const ours = this.attempts.has(found.attempt);
      if (!ours && Date.now() - found.renewedAt < sweepsUntilAbandoned * this.config.sweepMs) continue;
      const value = { ...found, attempt: ours ? found.attempt : randomUUID(), renewedAt: Date.now() };
      const taken = await documents.put(unfinishedCollection, { key, revision: revision + 1, value });
      if (taken && !ours) this.background.run('Finishing an erasure', () => this.carryOut(value, true));
    }
  }

  private async carryOut(unfinished: Unfinished, resumed: boolean): Promise<Rebuild[]> {
    const { erasure, admin, attempt } = unfinished;
    this.attempts.add(attempt);
    try {
      const rebuilds =
        unfinished.rebuilds ??
        Array.from(await blank(this.platform, this.streams, erasure, resumed), ([repo, head]) => ({ repo, head }));
      await this.leave(unfinished, rebuilds);
      // Until a repository is learned again, a lookup may record its old policy anew.
      const learned = await Promise.all(rebuilds.map(({ repo, head }) => this.sections.learned(repo, head)));
      await this.organisation.refresh();
      for (const { repo } of rebuilds) await this.forgetPolicies(repo, admin);
      await this.books.removeOutdatedSummaries();
      await this.forgetAlerts(erasure, admin);
      const behind = rebuilds.filter(({ head }, index) => (learned[index] ?? 0) < head);
      await this.leave(unfinished, behind);
      return rebuilds;
    } finally {
      this.attempts.delete(attempt);
    }
  }

  /** Records what is left to do, unless a newer try has taken over. */
  private async leave({ erasure, attempt }: Unfinished, rebuilds: Rebuild[]): Promise<void> {
    const { documents } = this.platform;
    const key = hashOf(erasure);
    const stored = await documents.update<Unfinished>(unfinishedCollection, key, (found) =>
      found?.attempt === attempt ? { ...found, rebuilds } : undefined,
    );
    if (stored && rebuilds.length === 0) await documents.remove(unfinishedCollection, key);
  }

  /** Alerts tell what an actor or a conversation spent. An erased actor's own budget goes with them. */
  private async forgetAlerts(erasure: Erasure, admin: string): Promise<void> {
    if ('repo' in erasure)
      return this.alerts.remove((alert) => alert.kind === 'runaway' && alert.repo === erasure.repo);
    if (this.organisation.state.budgets.has(accountOf(erasure)))
      await this.organisation.append({ type: 'budget-removed', scope: erasure }, admin);
    return this.alerts.remove(({ actor }) => actor === erasure.actor);
  }

  /** Earlier versions hold skills that the erased traces taught. */
  private async forgetPolicies(repo: string, admin: string): Promise<void> {
    for (const { policy, restored, ...audience } of this.organisation.state.rollbacks) {
      if (audience.repo === repo) await this.organisation.append({ ...audience, type: 'policy-thawed' }, admin);
    }
    await this.platform.events.blankKey(organisationStream, eventKeys.frozen(repo));
    await this.versions.forget(repo);
  }
}
