import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { StoredVersion } from '@economizer/contracts/api/policy';
import { withValues } from '@economizer/contracts/cache-fields';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { subjects } from '@economizer/contracts/subjects';
import { Bus, Documents } from '@economizer/platform/ports';
import { versionCollection } from '@economizer/platform/streams/collections';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { withServed } from '@economizer/policy/history/versions';

/** While the store is slow or away, versions go unrecorded rather than fill our memory. */
const maxWaiting = 1_000;

/** Tells the other replicas, which would otherwise miss a return to the version that they stored last. */
const storedSubject = subjects.internal('version-stored');

const keyOf = ({ repo, agent, mode }: Audience): string => `${repo}\n${mode}\n${agent}`;

/** The versions that agents were really given, for a policy's history and its rollback. */
@Injectable()
export class Versions implements OnModuleInit {
  /** By audience: the version that was stored last. */
  private readonly noted = new LRUCache<string, string>({ max: 50_000 });
  private queue = Promise.resolve();
  private waiting = 0;

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.bus.subscribe(storedSubject, (message) => {
      const { id, version } = message as { id: string; version: string };
      if (this.noted.peek(id) !== version) this.noted.delete(id);
    });
    this.bus.onReconnect(() => this.noted.clear());
  }

  /** Stores it later: a lookup never waits for the store. */
  note(audience: Audience, policy: Policy): void {
    const { environment, workload } = audience;
    const id = JSON.stringify([keyOf(audience), environment, workload]);
    if (this.noted.get(id) === policy.version || this.waiting >= maxWaiting) return;
    this.noted.set(id, policy.version);
    this.waiting += 1;
    const served = { at: Date.now(), environment, workload, policy };
    const store = async (): Promise<void> => {
      await this.documents.update<StoredVersion[]>(versionCollection, keyOf(audience), (history) =>
        withServed(history, served),
      );
      this.bus.publish(storedSubject, { id, version: policy.version });
    };
    const stored = this.queue.then(store).finally(() => (this.waiting -= 1));
    this.queue = stored.catch(() => void this.noted.delete(id));
    this.background.run('Recording a served version', () => stored);
  }

  /** Oldest first. */
  async of(audience: Audience): Promise<StoredVersion[]> {
    await this.queue;
    const stored = (await this.documents.get<StoredVersion[]>(versionCollection, keyOf(audience)))?.value ?? [];
    return stored.map((each) => ({ ...each, policy: withValues(each.policy) }));
  }

  async skillsServedIn(repo: string): Promise<Policy['skills']> {
    await this.queue;
    const histories = await this.documents.list<StoredVersion[]>(versionCollection, `${repo}\n`);
    return histories.flatMap(({ value }) => value.flatMap(({ policy }) => policy.skills));
  }

  async forget(repo: string): Promise<void> {
    await this.queue;
    this.noted.clear();
    await this.documents.remove(versionCollection, `${repo}\n`);
  }
}
