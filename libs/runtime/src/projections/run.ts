import type { Recorded } from '@economizer/contracts/events';
import type { Learner, LearnerShapes, NeedsContext } from '@economizer/contracts/learner';
import { advance, begin, type Progress } from '@economizer/policy/advance';
import type { Documents, EventStore } from '@economizer/platform/ports';
import type { Log } from '@economizer/platform/service/log';
import { upcastSettings } from '@economizer/platform/upcast';
import { type Handed, PageWriter } from './pages';
import { RecordBuffer } from './records';
import {
  type CheckpointMessage,
  listPages,
  generationName,
  type Page,
  pageKey,
  pageCollection,
  recordCollection,
  type Generation,
  type Checkpoint,
  stateCollection,
} from './storage';

export interface Dependencies {
  learner: Learner;
  documents: Documents;
  events: EventStore;
  log: Log;
}

/**
 * One learner's projection of one repository, in memory. After a failed `save` it is stale, and must be opened again.
 */
export class ProjectionRun {
  private pages: PageWriter;
  private records: RecordBuffer;
  private changed = false;

  private constructor(
    private readonly dependencies: Dependencies,
    readonly repo: string,
    private revision: number,
    public checkpoint: Checkpoint,
    private progress: Progress,
  ) {
    this.pages = this.newPages();
    this.records = this.newRecords();
  }

  static async open(dependencies: Dependencies, repo: string): Promise<ProjectionRun> {
    const { learner, documents } = dependencies;
    const stored = await documents.get<Checkpoint, Progress>(stateCollection(learner.name), repo);
    if (!stored?.detail)
      return new ProjectionRun(
        dependencies,
        repo,
        0,
        emptyCheckpoint({ version: learner.version, rebuild: 0 }),
        begin(learner),
      );
    const progress = { ...stored.detail, settings: upcastSettings(stored.detail.settings) };
    const run = new ProjectionRun(dependencies, repo, stored.revision, stored.value, progress);
    if (stored.value.pass.version < learner.version) run.restart({ version: learner.version });
    return run;
  }

  get position(): number {
    return this.progress.position;
  }

  get state(): unknown {
    return this.progress.state;
  }

  /** A newer release has taken the repository over. */
  get superseded(): boolean {
    return this.checkpoint.pass.version > this.dependencies.learner.version;
  }

  /** The position at which a generation that started again has caught up, and is published. */
  get rereadsUntil(): number {
    return Math.max(this.checkpoint.pass.rebuild, this.checkpoint.published?.position ?? 0);
  }

  /**
   * After a downgrade no newer replica is left. A rebuild that was requested since lets this version take the
   * projection over.
   */
  reclaim(rebuild: number): boolean {
    if (rebuild <= this.checkpoint.pass.rebuild) return false;
    this.restart({ version: this.dependencies.learner.version, rebuild });
    return true;
  }

  /** A follower starts again whenever the learner that it follows has. */
  follow({ pass }: Checkpoint): void {
    const upstream = generationName(pass);
    if (this.checkpoint.pass.upstream !== upstream) this.restart({ upstream, rebuild: pass.rebuild });
  }

  /**
   * Gives the number of the event at which a rule threw, if one did. The state is then half changed and must not be
   * saved: open it again, and name that event in `skip`. After a `conflict` with another replica, just open it again.
   */
  async learn(
    events: readonly Recorded[],
    upstream?: Checkpoint,
    skip?: number,
  ): Promise<number | 'conflict' | undefined> {
    const { learner, log } = this.dependencies;
    const handed = upstream && upstream.handedAt > this.position ? await this.handed(events.length, upstream) : [];
    const receivedAt = ({ seq }: Recorded): unknown[] =>
      handed.filter((each) => each.seq === seq).map(({ value }) => value);
    const load = (some: readonly Recorded[]): Promise<boolean> =>
      this.records.load((records) =>
        some.flatMap((recorded) =>
          this.needs(recorded, { state: this.state, received: receivedAt(recorded), records }),
        ),
      );
    if (!(await load(events))) return 'conflict';
    for (const recorded of events) {
      if (recorded.event.type === 'rebuild-requested' && recorded.seq > this.checkpoint.pass.rebuild) {
        this.restart({ rebuild: recorded.seq });
        break;
      }
      if (learner.isOutdatedBy?.(this.state, recorded)) {
        this.restart({}, await this.newestLike(recorded));
        break;
      }
      // What an event needs can depend on the events before it.
      if (!(await load([recorded]))) return 'conflict';
      const rules = recorded.seq === skip ? { ...learner, evolve: () => undefined } : learner;
      this.changed = true;
      try {
        advance(rules, this.progress, recorded, receivedAt(recorded), this.pages, this.records.at(recorded.seq));
      } catch (err) {
        log.error({ err, learner: learner.name, repo: this.repo, seq: recorded.seq }, 'A rule failed on an event');
        return recorded.seq;
      }
    }
    return undefined;
  }

  /** Gives undefined where nothing changed, and `conflict` where another replica saved first. */
  async save(): Promise<CheckpointMessage | 'conflict' | undefined> {
    if (!this.changed) return undefined;
    const { learner, documents } = this.dependencies;
    const { position, state, settings } = this.progress;
    const pass = generationName(this.checkpoint.pass);
    const caughtUp = position >= this.rereadsUntil;
    this.checkpoint = {
      ...this.checkpoint,
      position,
      handedAt: Math.max(this.checkpoint.handedAt, this.pages.handedAt),
      asking: (learner.requests?.(state).length ?? 0) > 0,
      published: caughtUp ? { position, pass, section: learner.section(state, settings) } : this.checkpoint.published,
    };
    await Promise.all([this.pages.flush(), this.records.flush()]);
    const document = { key: this.repo, revision: ++this.revision, value: this.checkpoint, detail: this.progress };
    if (!(await documents.put(stateCollection(learner.name), document))) {
      await this.removeIfOvertaken();
      return 'conflict';
    }
    this.changed = false;
    this.records = this.newRecords();
    return { repo: this.repo, revision: this.revision, checkpoint: this.checkpoint };
  }

  /**
   * Runs once the current generation is published. True where that changed the checkpoint, which must then be saved.
   */
  async removeOutdatedPages(): Promise<boolean> {
    const { outdated, ...checkpoint } = this.checkpoint;
    if (!outdated || checkpoint.published?.pass !== generationName(checkpoint.pass)) return false;
    for (const name of outdated) await this.removeGeneration(name);
    this.checkpoint = checkpoint;
    return (this.changed = true);
  }

  /** Going straight to the newest revision keeps a rebuild from starting again at each. */
  private async newestLike(recorded: Recorded): Promise<Recorded> {
    const { key = '', event } = recorded;
    const newest = (await this.dependencies.events.latest([key])).get(key);
    return newest?.event.type === event.type ? newest : recorded;
  }

  private restart(change: Partial<Generation>, revision?: Recorded): void {
    const { pass, published, outdated = [] } = this.checkpoint;
    this.checkpoint = { ...emptyCheckpoint({ ...pass, ...change, revised: revision?.seq }), published };
    if (this.revision > 0) this.checkpoint.outdated = [...outdated, generationName(pass)];
    this.progress = begin(this.dependencies.learner, revision);
    this.pages = this.newPages();
    this.records = this.newRecords();
    this.changed = true;
  }

  /**
   * Deletes the pages that we wrote for a generation which another replica has replaced. They might hold erased data.
   */
  private async removeIfOvertaken(): Promise<void> {
    const { learner, documents } = this.dependencies;
    const mine = this.checkpoint.pass;
    const now = (await documents.get<Checkpoint>(stateCollection(learner.name), this.repo))?.value;
    if (!now || now.published?.pass === generationName(mine)) return;
    const { rebuild, version, revised = 0 } = now.pass;
    if ((rebuild - mine.rebuild || version - mine.version || revised - (mine.revised ?? 0)) <= 0) return;
    await this.removeGeneration(generationName(mine));
  }

  private async removeGeneration(name: string): Promise<void> {
    const { learner, documents } = this.dependencies;
    for (const collection of [pageCollection(learner.name), recordCollection(learner.name)])
      await documents.remove(collection, pageKey(this.repo, name));
  }

  /** An event on which `needs` throws gets no records. Its rule then fails, and the event is skipped like any such. */
  private needs(recorded: Recorded, context: NeedsContext<LearnerShapes>): string[] {
    try {
      return this.dependencies.learner.needs?.(recorded, context) ?? [];
    } catch {
      return [];
    }
  }

  /** The values that the upstream learner handed on at the next `count` events, and perhaps at later ones. */
  private async handed(count: number, upstream: Checkpoint): Promise<Handed[]> {
    const { learner, documents } = this.dependencies;
    const collection = pageCollection((learner.follows ?? learner).name);
    const names = new Set(Array.from({ length: count }, (_, index) => listPages.handedAt(this.position + index + 1)));
    const keys = Array.from(names, (name) => pageKey(this.repo, generationName(upstream.pass), name));
    const pages = await Promise.all(keys.map((key) => documents.get<Page<Handed[]>>(collection, key)));
    return pages.flatMap((page) => page?.value.content ?? []).filter(({ seq }) => seq > this.position);
  }

  private newRecords(): RecordBuffer {
    const { documents, learner } = this.dependencies;
    return new RecordBuffer(documents, learner.name, this.repo, generationName(this.checkpoint.pass), this.position);
  }

  private newPages(): PageWriter {
    return new PageWriter(
      this.dependencies.documents,
      this.dependencies.learner,
      this.repo,
      generationName(this.checkpoint.pass),
    );
  }
}

function emptyCheckpoint(pass: Generation): Checkpoint {
  return { pass, position: 0, handedAt: 0, asking: false };
}
