import type { Learner } from '@economizer/contracts/learner';
import type { Effects, Reason } from '@economizer/policy/advance';
import type { Documents, StoredDocument } from '@economizer/platform/ports';
import { foldOf, listPages, type Page, pageKey, pageCollection } from './storage';

/** What a learner passed to its follower at one event. */
export interface Handed {
  seq: number;
  value: unknown;
}

interface Entry {
  seq: number;
  json: string;
}

/** Buffers what a learner writes to its pages, and stores each entry exactly once. */
export class PageWriter implements Effects {
  handedAt = 0;
  private entries = new Map<string, Entry[]>();
  /** The pages written last, which are mostly the ones written next. */
  private recent = new Map<string, StoredDocument<Page>>();

  constructor(
    private readonly documents: Documents,
    private readonly learner: Learner,
    private readonly repo: string,
    private readonly generation: string,
  ) {}

  hand(seq: number, value: unknown): void {
    this.handedAt = seq;
    this.write(seq, listPages.handedAt(seq), { seq, value } satisfies Handed);
  }

  explain(reason: Reason): void {
    this.write(reason.seq, listPages.reasonsAt(reason.seq), reason);
  }

  write(seq: number, page: string, entry: unknown): void {
    // Copied now: the entry may be part of a state that later events change.
    const written = { seq, json: JSON.stringify(entry) };
    if (!this.entries.get(page)?.push(written)) this.entries.set(page, [written]);
  }

  async flush(): Promise<void> {
    const { entries, recent } = this;
    if (entries.size === 0) return;
    this.entries = new Map();
    this.recent = new Map();
    await Promise.all(Array.from(entries, ([page, added]) => this.store(page, added, recent.get(page))));
  }

  private async store(name: string, entries: Entry[], cached?: StoredDocument<Page>): Promise<void> {
    const fold = foldOf(this.learner, name);
    const withEntries = (page: Page = { position: 0, content: undefined }): Page | undefined => {
      // Another replica, or this one before a crash, may have written some of them.
      const fresh = entries.filter(({ seq }) => seq > page.position);
      for (const { seq, json } of fresh) {
        page.content = fold(page.content, JSON.parse(json));
        page.position = seq;
      }
      return fresh.length > 0 ? page : undefined;
    };
    const key = pageKey(this.repo, this.generation, name);
    const stored = await this.documents.update(pageCollection(this.learner.name), key, withEntries, cached);
    if (stored) this.recent.set(name, stored);
  }
}
