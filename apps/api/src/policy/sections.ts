import { EventEmitter, once } from 'node:events';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { Learner, LearnerName, LearnerShapes } from '@economizer/contracts/learner';
import { organisationStream } from '@economizer/contracts/organisation';
import { matchesAny } from '@economizer/contracts/repository';
import {
  type Announced,
  learnedSubject,
  type Published,
  type Standing,
  stateShelf,
  versionOfPass,
} from '@economizer/platform/learning/shelves';
import { Bus, Documents, EventStore } from '@economizer/platform/ports';
import { Chores } from '@economizer/platform/service/chores';
import { learners } from '@economizer/policy/learners';
import { vetoesOnly } from '@economizer/policy/vetoes';

type Held = Partial<Record<LearnerName, Published & { revision: number; version: number }>>;

const waitMs = 10_000;
const readsAtOnce = 50;
/** How long a new release leaves lookups to the old one, while its learners read the streams again. */
const relearningMs = 300_000;

/** Every learner's section of every repository, in memory, so that policies outlast an outage of the stores. */
@Injectable()
export class Sections implements OnModuleInit {
  /** False until all have been read once. */
  loaded = false;
  private listed = false;
  private readonly held = new Map<string, Held>();
  private readonly listeners: ((repo: string, learner: LearnerName) => void)[] = [];
  /** An event for each repository, under its name after a space, which keeps `error` an ordinary one. */
  private readonly progress = new EventEmitter().setMaxListeners(0);

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Chores) private readonly chores: Chores,
  ) {}

  async onModuleInit(): Promise<void> {
    for (const learner of learners) {
      await this.bus.subscribe(learnedSubject(learner.name), (message) => this.take(learner, message as Announced));
    }
    // New rules change a section without moving its position, so only a full reading finds one whose message was lost.
    this.bus.onReconnect(() => (this.listed = false));
    await this.chores.sweep('Reading policy sections', () => (this.listed ? this.catchUp() : this.load()));
    const deadline = Date.now() + relearningMs;
    this.chores.readyAfter(
      'Learning again by new rules',
      () => this.loaded && (Date.now() > deadline || !this.repos().some((repo) => this.isRelearning(repo))),
    );
  }

  /** While a learner's new version reads a stream again, only the vetoes of its old section are kept. */
  of<Shapes extends LearnerShapes>(learner: Learner<Shapes>, repo: string): Shapes['section'] | undefined {
    const held = this.held.get(repo)?.[learner.name];
    return !held || held.version === learner.version ? held?.section : vetoesOnly(learner, held.section);
  }

  /** The last event that `of` takes into account. */
  positionOf({ name }: Learner, repo: string): number {
    return this.held.get(repo)?.[name]?.position ?? 0;
  }

  /** Whether a learner's section was stored by an earlier release. */
  isRelearning(repo: string): boolean {
    return learners.some(({ name, version }) => (this.held.get(repo)?.[name]?.version ?? version) < version);
  }

  /** The pass whose pages `Learned.pages` should read. */
  passOf(learner: Learner, repo: string): string | undefined {
    return this.published(learner, repo)?.pass;
  }

  has(repo: string): boolean {
    return this.held.has(repo);
  }

  /** Those that a grant covers; all without one. */
  repos(grant?: Grant): string[] {
    return [...this.held.keys()].filter((repo) => !grant || matchesAny(grant.repos, repo));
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
    const published = this.held.get(repo)?.[name];
    return published?.version === version ? published : undefined;
  }

  private position(repo: string): number {
    return Math.min(...learners.map((learner) => this.published(learner, repo)?.position ?? 0));
  }

  private take({ name, version: ours }: Learner, { repo, revision, standing: { published } }: Announced): void {
    const held = this.held.get(repo) ?? {};
    if (!published || revision <= (held[name]?.revision ?? 0)) return;
    const version = versionOfPass(published.pass);
    // During a rolling upgrade, the last section that this release can read is better than none.
    if (version !== ours && held[name]?.version === ours) return;
    held[name] = { ...published, revision, version };
    this.held.set(repo, held);
    for (const listener of this.listeners) listener(repo, name);
    this.progress.emit(` ${repo}`);
  }

  private async load(): Promise<void> {
    for (const learner of learners) {
      for (const { key, revision, value } of await this.documents.list<Standing>(stateShelf(learner.name))) {
        this.take(learner, { repo: key, revision, standing: value });
      }
    }
    this.loaded = this.listed = true;
  }

  /** Reads the sections that are behind their streams: their announcements may have been lost. */
  private async catchUp(): Promise<void> {
    const behind = [...(await this.events.heads())].flatMap(([repo, head]) =>
      repo === organisationStream
        ? []
        : learners
            .filter((each) => (this.published(each, repo)?.position ?? 0) < head)
            .map((learner) => ({ repo, learner })),
    );
    while (behind.length > 0) {
      await Promise.all(
        behind.splice(0, readsAtOnce).map(async ({ repo, learner }) => {
          const stored = await this.documents.get<Standing>(stateShelf(learner.name), repo);
          if (stored) this.take(learner, { repo, revision: stored.revision, standing: stored.value });
        }),
      );
    }
  }
}
