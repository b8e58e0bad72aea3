import type { Learner } from '@economizer/contracts/learner';
import type { Effects, Reason } from '@economizer/policy/advance';
import type { Documents, StoredDocument } from '../ports';
import { foldOf, listPages, type Page, pageKey, pageShelf } from './shelves';

export type Handed = [seq: number, value: unknown];

/** Collects what a learner writes during one pass over a repository, and adds it to its pages exactly once. */
export class PageWriter implements Effects {
  handedAt = 0;
  private entries = new Map<string, [seq: number, json: string][]>();
  /** The pages written last, which are mostly the ones written next. */
  private recent = new Map<string, StoredDocument<Page>>();

  constructor(
    private readonly documents: Documents,
    private readonly learner: Learner,
    private readonly repo: string,
    private readonly pass: string,
  ) {}

  hand(seq: number, value: unknown): void {
    this.handedAt = seq;
    this.write(seq, listPages.handedAt(seq), [seq, value] satisfies Handed);
  }

  explain(reason: Reason): void {
    this.write(reason.seq, listPages.reasonsAt(reason.seq), reason);
  }

  write(seq: number, page: string, entry: unknown): void {
    // The entry may be part of a state that later events change.
    const written: [number, string] = [seq, JSON.stringify(entry)];
    if (!this.entries.get(page)?.push(written)) this.entries.set(page, [written]);
  }

  async flush(): Promise<void> {
    const { entries, recent } = this;
    if (entries.size === 0) return;
    this.entries = new Map();
    this.recent = new Map();
    await Promise.all(Array.from(entries, ([page, added]) => this.store(page, added, recent.get(page))));
  }

  private async store(name: string, entries: [number, string][], known?: StoredDocument<Page>): Promise<void> {
    const shelf = pageShelf(this.learner.name);
    const key = pageKey(this.repo, this.pass, name);
    const fold = foldOf(this.learner, name);
    for (let stored = known ?? (await this.documents.get<Page>(shelf, key)); ;) {
      const page = stored?.value ?? { position: 0, content: undefined };
      // Another replica, or this one before a crash, may have got further.
      const fresh = entries.filter(([seq]) => seq > page.position);
      if (fresh.length === 0) return;
      for (const [seq, text] of fresh) {
        page.content = fold(page.content, JSON.parse(text));
        page.position = seq;
      }
      const next = { key, revision: (stored?.revision ?? 0) + 1, value: page };
      if (await this.documents.put(shelf, next)) return void this.recent.set(name, next);
      stored = await this.documents.get<Page>(shelf, key);
    }
  }
}
