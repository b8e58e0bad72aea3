import type { Recorded } from '@economizer/contracts/events';
import type { Learner } from '@economizer/contracts/learner';
import { advance, begin, type Progress } from '@economizer/policy/advance';
import type { Documents } from '../ports';
import type { Log } from '../service/log';
import { upcastSettings } from '../upcast';
import { type Handed, PageWriter } from './pages';
import {
  type Announced,
  type Detail,
  listPages,
  nameOfPass,
  type Page,
  pageKey,
  pageShelf,
  type Pass,
  type Standing,
  stateShelf,
} from './shelves';

export interface Desk {
  learner: Learner;
  documents: Documents;
  log: Log;
}

/** One learner's place in one repository's stream. After a failed `save` it is spoilt: open another. */
export class Reading {
  private pages: PageWriter;
  private changed = false;

  private constructor(
    private readonly desk: Desk,
    readonly repo: string,
    private revision: number,
    public standing: Standing,
    private progress: Progress,
  ) {
    this.pages = this.newPages();
  }

  static async open(desk: Desk, repo: string): Promise<Reading> {
    const { learner, documents } = desk;
    const stored = await documents.get<Standing, Detail>(stateShelf(learner.name), repo);
    if (!stored?.detail)
      return new Reading(desk, repo, 0, freshStanding({ version: learner.version, rebuild: 0 }), begin(learner));
    const progress = { ...stored.detail, settings: upcastSettings(stored.detail.settings) };
    const reading = new Reading(desk, repo, stored.revision, stored.value, progress);
    if (stored.value.pass.version < learner.version) reading.restart({ version: learner.version });
    return reading;
  }

  get position(): number {
    return this.progress.position;
  }

  get state(): unknown {
    return this.progress.state;
  }

  /** A newer release has taken the repository over. */
  get superseded(): boolean {
    return this.standing.pass.version > this.desk.learner.version;
  }

  /** The position at which a generation that started again has caught up, and is published. */
  get rereadsUntil(): number {
    return Math.max(this.standing.pass.rebuild, this.standing.published?.position ?? 0);
  }

  /** After a rollback no newer replica is left. A rebuild that none of them has met gives the repository back. */
  takeBack(rebuild: number): boolean {
    if (rebuild <= this.standing.pass.rebuild) return false;
    this.restart({ version: this.desk.learner.version, rebuild });
    return true;
  }

  /** A follower starts again whenever the learner that it follows has. */
  follow({ pass }: Standing): void {
    const upstream = nameOfPass(pass);
    if (this.standing.pass.upstream !== upstream) this.restart({ upstream, rebuild: pass.rebuild });
  }

  /**
   * Gives the number of the event at which a rule threw, if one did. The state is then half changed and must not be
   * saved: open it again, and name that event in `skip`.
   */
  async learn(events: readonly Recorded[], upstream?: Standing, skip?: number): Promise<number | undefined> {
    const { learner, log } = this.desk;
    const handed = upstream && upstream.handedAt > this.position ? await this.handed(events.length, upstream) : [];
    for (const recorded of events) {
      if (recorded.event.type === 'rebuild-requested' && recorded.seq > this.standing.pass.rebuild) {
        this.restart({ rebuild: recorded.seq });
        break;
      }
      const received = handed.filter(({ seq }) => seq === recorded.seq).map(({ value }) => value);
      const rules = recorded.seq === skip ? { ...learner, evolve: () => undefined } : learner;
      this.changed = true;
      try {
        advance(rules, this.progress, recorded, received, this.pages);
      } catch (err) {
        log.error({ err, learner: learner.name, repo: this.repo, seq: recorded.seq }, 'A rule failed on an event');
        return recorded.seq;
      }
    }
    return undefined;
  }

  /** Undefined where nothing changed, and `conflict` where another replica stored first. */
  async save(): Promise<Announced | 'conflict' | undefined> {
    if (!this.changed) return undefined;
    const { learner, documents } = this.desk;
    const { position, state, settings } = this.progress;
    const pass = nameOfPass(this.standing.pass);
    const caughtUp = position >= this.rereadsUntil;
    this.standing = {
      ...this.standing,
      position,
      handedAt: Math.max(this.standing.handedAt, this.pages.handedAt),
      asking: (learner.requests?.(state).length ?? 0) > 0,
      published: caughtUp ? { position, pass, section: learner.section(state, settings) } : this.standing.published,
    };
    await this.pages.flush();
    const document = { key: this.repo, revision: ++this.revision, value: this.standing, detail: this.progress };
    if (!(await documents.put(stateShelf(learner.name), document))) {
      await this.removeIfOvertaken();
      return 'conflict';
    }
    this.changed = false;
    return { repo: this.repo, revision: this.revision, standing: this.standing };
  }

  /** Removes the pages of earlier passes once this one is published. True where that leaves something to save. */
  async tidy(): Promise<boolean> {
    const { learner, documents } = this.desk;
    const { outdated, ...standing } = this.standing;
    if (!outdated || standing.published?.pass !== nameOfPass(standing.pass)) return false;
    for (const pass of outdated) await documents.remove(pageShelf(learner.name), pageKey(this.repo, pass));
    this.standing = standing;
    return (this.changed = true);
  }

  private restart(change: Partial<Pass>): void {
    const { pass, published, outdated = [] } = this.standing;
    this.standing = { ...freshStanding({ ...pass, ...change }), published };
    if (this.revision > 0) this.standing.outdated = [...outdated, nameOfPass(pass)];
    this.progress = begin(this.desk.learner);
    this.pages = this.newPages();
    this.changed = true;
  }

  /** Pages written for a pass that another replica has left behind might hold erased data. */
  private async removeIfOvertaken(): Promise<void> {
    const { learner, documents } = this.desk;
    const mine = this.standing.pass;
    const now = (await documents.get<Standing>(stateShelf(learner.name), this.repo))?.value;
    if (!now || now.published?.pass === nameOfPass(mine)) return;
    if ((now.pass.rebuild - mine.rebuild || now.pass.version - mine.version) <= 0) return;
    await documents.remove(pageShelf(learner.name), pageKey(this.repo, nameOfPass(mine)));
  }

  /** What was handed on at the next `count` events, and perhaps at later ones. */
  private async handed(count: number, upstream: Standing): Promise<Handed[]> {
    const { learner, documents } = this.desk;
    const shelf = pageShelf((learner.follows ?? learner).name);
    const names = new Set(Array.from({ length: count }, (_, index) => listPages.handedAt(this.position + index + 1)));
    const keys = Array.from(names, (name) => pageKey(this.repo, nameOfPass(upstream.pass), name));
    const pages = await Promise.all(keys.map((key) => documents.get<Page<Handed[]>>(shelf, key)));
    return pages.flatMap((page) => page?.value.content ?? []).filter(({ seq }) => seq > this.position);
  }

  private newPages(): PageWriter {
    return new PageWriter(this.desk.documents, this.desk.learner, this.repo, nameOfPass(this.standing.pass));
  }
}

function freshStanding(pass: Pass): Standing {
  return { pass, position: 0, handedAt: 0, asking: false };
}
