import { EventEmitter, once } from 'node:events';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { Learner, LearnerName, LearnerShapes } from '@economizer/contracts/learner';
import { organisationStream } from '@economizer/contracts/organisation';
import { matchesAny } from '@economizer/contracts/repository';
import {
  type CheckpointMessage,
  learnedSubject,
  type Published,
  type Checkpoint,
  stateCollection,
  versionOfGeneration,
} from '@economizer/runtime/projections/storage';
import { Bus, Documents, EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { SweptHeads } from '@economizer/platform/streams/swept-heads';
import { learners } from '@economizer/policy/learners';
import { vetoesOnly } from '@economizer/policy/vetoes';

type CachedSections = Partial<Record<LearnerName, Published & { revision: number; version: number }>>;

const waitMs = 10_000;
const readsAtOnce = 50;
/** After an upgrade, a replica reports itself not ready for this long at most, while the learners catch up. */
const relearningMs = 300_000;

/** Every learner's section of every repository, in memory, so that policies outlast an outage of the stores. */
@Injectable()
export class Sections implements OnModuleInit {
  /** False until all have been read once. */
  loaded = false;
  private listed = false;
  private readonly heads: SweptHeads;
  private readonly cached = new Map<string, CachedSections>();
  private readonly listeners: ((repo: string, learner: LearnerName) => void)[] = [];
  /** Emits a repository's name when its sections advance. A leading space keeps a repository named `error` harmless. */
  private readonly progress = new EventEmitter().setMaxListeners(0);

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(EventStore) events: EventStore,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {
    this.heads = new SweptHeads(events, bus);
  }

  async onModuleInit(): Promise<void> {
    for (const learner of learners) {
      await this.bus.subscribe(learnedSubject(learner.name), (message) =>
        this.take(learner, message as CheckpointMessage),
      );
    }
    // A new learner version changes a section without moving its position, so after lost messages all are read again.
    this.bus.onReconnect(() => (this.listed = false));
    await this.background.sweep('Reading policy sections', () => (this.listed ? this.catchUp() : this.load()));
    const deadline = Date.now() + relearningMs;
    this.background.readyAfter(
      'Learning again by new rules',
      () => this.loaded && (Date.now() > deadline || !this.repos().some((repo) => this.isRelearning(repo))),
    );
  }

  /** While a learner's new version reads a stream again, only the vetoes of its old section are kept. */
  of<Shapes extends LearnerShapes>(learner: Learner<Shapes>, repo: string): Shapes['section'] | undefined {
    const cached = this.cached.get(repo)?.[learner.name];
    return !cached || cached.version === learner.version ? cached?.section : vetoesOnly(learner, cached.section);
  }

  /** The last event that `of` takes into account. */
  positionOf({ name }: Learner, repo: string): number {
    return this.cached.get(repo)?.[name]?.position ?? 0;
  }

  /** Whether a learner's section was stored by an earlier release. */
  isRelearning(repo: string): boolean {
    return learners.some(({ name, version }) => (this.cached.get(repo)?.[name]?.version ?? version) < version);
  }

  /** The generation whose pages `ProjectionReader.pages` should read. */
  generationOf(learner: Learner, repo: string): string | undefined {
    return this.published(learner, repo)?.pass;
  }

  has(repo: string): boolean {
    return this.cached.has(repo);
  }

  /** Those that a grant covers; all without one. */
  repos(grant?: Grant): string[] {
    return [...this.cached.keys()].filter((repo) => !grant || matchesAny(grant.repos, repo));
  }

  /** Waits some seconds at most until every learner has read this event. Gives how far all have read. */
  async learned(repo: string, seq = 0): Promise<number> {
    const signal = AbortSignal.timeout(waitMs);
    while (this.position(repo) < seq && !signal.aborted) {
      await once(this.progress, ` ${repo}`, { signal }).catch(() => undefined);
    }
    return this.position(repo);
  }

  onChange(listener: (repo: string, learner: LearnerName) => void): void {
    this.listeners.push(listener);
  }

  private published({ name, version }: Learner, repo: string): Published | undefined {
    const published = this.cached.get(repo)?.[name];
    return published?.version === version ? published : undefined;
  }

  private position(repo: string): number {
    return Math.min(...learners.map((learner) => this.published(learner, repo)?.position ?? 0));
  }

  private take(
    { name, version: ours }: Learner,
    { repo, revision, checkpoint: { published } }: CheckpointMessage,
  ): void {
    const cached = this.cached.get(repo) ?? {};
    if (!published || revision <= (cached[name]?.revision ?? 0)) return;
    const version = versionOfGeneration(published.pass);
    // During a rolling upgrade, the last section that this release can read is better than none.
    if (version !== ours && cached[name]?.version === ours) return;
    cached[name] = { ...published, revision, version };
    this.cached.set(repo, cached);
    for (const listener of this.listeners) listener(repo, name);
    this.progress.emit(` ${repo}`);
  }

  private async load(): Promise<void> {
    for (const learner of learners) {
      for (const { key, revision, value } of await this.documents.list<Checkpoint>(stateCollection(learner.name))) {
        this.take(learner, { repo: key, revision, checkpoint: value });
      }
    }
    this.loaded = this.listed = true;
  }

  /** Reads the sections that are behind their streams: their announcements may have been lost. */
  private async catchUp(): Promise<void> {
    const behind = [...(await this.heads.next())].flatMap(([repo, head]) =>
      repo === organisationStream
        ? []
        : learners
            .filter((each) => (this.published(each, repo)?.position ?? 0) < head)
            .map((learner) => ({ repo, learner })),
    );
    while (behind.length > 0) {
      await Promise.all(
        behind.splice(0, readsAtOnce).map(async ({ repo, learner }) => {
          const stored = await this.documents.get<Checkpoint>(stateCollection(learner.name), repo);
          if (stored) this.take(learner, { repo, revision: stored.revision, checkpoint: stored.value });
        }),
      );
    }
  }
}
