import { Inject, Injectable } from '@nestjs/common';
import type { Alert } from '@economizer/contracts/budgets';
import { subjects } from '@economizer/contracts/subjects';
import { Bus, Documents, type StoredDocument } from '@economizer/platform/ports';
import { alertCollection, unsentAlertCollection } from '@economizer/platform/streams/collections';

export interface Raised {
  alert: Alert;
  deliveredAt?: number;
  /** Why the last attempt failed. */
  failure?: string;
}

export interface Unsent {
  alert: Alert;
  attempts: number;
  /** No replica sends it before this time: one of them is sending it, or it waits for a retry. */
  notBefore: number;
}

/** Says that there is an alert to send. */
export const alertSubject = subjects.internal('alert');

/** Budget alerts, each under a key that follows from its cause. So every replica may raise it, and it is kept once. */
@Injectable()
export class Alerts {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  /** It is queued first, so that no crash leaves an alert that counts as raised and is never sent. */
  async raise(key: string, alert: Alert): Promise<void> {
    if (await this.get(key)) return;
    const unsent: Unsent = { alert, attempts: 0, notBefore: 0 };
    await this.documents.put(unsentAlertCollection, { key, revision: 1, value: unsent });
    await this.documents.put(alertCollection, { key, revision: 1, value: { alert } satisfies Raised });
    this.bus.publish(alertSubject, null);
  }

  async get(key: string): Promise<Raised | undefined> {
    return (await this.documents.get<Raised>(alertCollection, key))?.value;
  }

  async list(prefix?: string): Promise<Raised[]> {
    return (await this.documents.list<Raised>(alertCollection, prefix)).map(({ value }) => value);
  }

  /** Oldest first. */
  async unsent(): Promise<StoredDocument<Unsent>[]> {
    const all = await this.documents.list<Unsent>(unsentAlertCollection);
    return all.sort((a, b) => a.value.alert.at - b.value.alert.at);
  }

  /** Counts an attempt, and keeps others away until `notBefore`. Undefined where another replica was first. */
  async claim(found: StoredDocument<Unsent>, notBefore: number): Promise<StoredDocument<Unsent> | undefined> {
    const value = { ...found.value, attempts: found.value.attempts + 1, notBefore };
    const claimed = { key: found.key, revision: found.revision + 1, value };
    return (await this.documents.put(unsentAlertCollection, claimed)) ? claimed : undefined;
  }

  async delivered({ key, value: { alert } }: StoredDocument<Unsent>): Promise<void> {
    await this.documents.update<Raised>(alertCollection, key, () => ({ alert, deliveredAt: Date.now() }));
    await this.dequeue(key);
  }

  async failed({ key, revision, value }: StoredDocument<Unsent>, failure: string, notBefore: number): Promise<void> {
    await this.documents.update<Raised>(alertCollection, key, (raised) => raised && { ...raised, failure });
    await this.documents.put(unsentAlertCollection, { key, revision: revision + 1, value: { ...value, notBefore } });
  }

  dequeue(key: string): Promise<void> {
    return this.documents.remove(unsentAlertCollection, key);
  }

  async remove(matches: (alert: Alert) => boolean): Promise<void> {
    for (const collection of [unsentAlertCollection, alertCollection]) {
      for (const { key, value } of await this.documents.list<Raised>(collection))
        if (matches(value.alert)) await this.documents.remove(collection, key);
    }
  }
}
