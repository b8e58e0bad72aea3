import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { eventKeys } from '@economizer/contracts/events';
import type { Learner } from '@economizer/contracts/learner';
import { organisationStream } from '@economizer/contracts/organisation';
import { Platform } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';
import { type Appended, appendedSubjects } from '@economizer/platform/streams/streams';
import { SweptHeads } from '@economizer/platform/streams/swept-heads';
import { queueModelJob } from '../model-jobs';
import { Backlog } from './backlog';
import { ProjectionRun } from './run';
import { Scheduler } from './scheduler';
import { type CheckpointMessage, learnedSubject, generationName, type Checkpoint, stateCollection } from './storage';

export const learnerToken = Symbol('learner');

const eventsPerTurn = 200;
/**
 * Saving a state costs as much as reading many events, so under load we let events gather. A follower does not wait
 * again.
 */
const debounceMs = 150;

/** Keeps one learner current with every repository's stream. Any number of replicas may run. */
@Injectable()
export class LearnerRunner implements OnModuleInit {
  private readonly scheduler: Scheduler;
  private readonly runs = new LRUCache<string, ProjectionRun>({ max: 200 });
  private readonly upstream = new LRUCache<string, CheckpointMessage>({ max: 2_000 });
  private readonly backlog: Backlog;
  private readonly heads: SweptHeads;
  /** Repositories with unanswered model requests or outdated pages. They get a turn at every sweep. */
  private readonly unfinished = new Set<string>();
  /** By repository, the event at which a rule threw in the last turn. A rebuild skips the same one. */
  private readonly failures = new Map<string, number>();
  private listed = false;

  constructor(
    @Inject(learnerToken) private readonly learner: Learner,
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Config) private readonly config: Config,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Metrics) metrics: Metrics,
    @Inject(Log) private readonly log: Log,
  ) {
    this.backlog = new Backlog(learner.name, metrics);
    this.heads = new SweptHeads(platform.events, platform.bus);
    this.scheduler = new Scheduler(
      learner.follows ? 0 : debounceMs,
      background,
      `Learning by ${learner.name}`,
      (repo) => this.turn(repo),
    );
  }

  async onModuleInit(): Promise<void> {
    const { name, follows } = this.learner;
    const { bus } = this.platform;
    if (follows)
      await bus.subscribe(
        learnedSubject(follows.name),
        (message) => this.onUpstream(message as CheckpointMessage),
        name,
      );
    else await bus.subscribe(appendedSubjects.repository, (message) => this.onAppended(message as Appended), name);
    bus.onReconnect(() => (this.listed = false));
    await this.background.sweep(`Looking for unread events for ${name}`, () => this.sweep());
  }

  private onAppended({ stream, after, head }: Appended): void {
    // The events in between were announced to another replica, so our cached state is stale.
    if (after > Math.max(this.backlog.headOf(stream), this.backlog.positionOf(stream))) this.runs.delete(stream);
    this.want(stream, head);
  }

  private onUpstream(message: CheckpointMessage): void {
    const { repo, revision, checkpoint } = message;
    const known = this.upstream.get(repo)?.revision ?? 0;
    if (revision > known) this.upstream.set(repo, message);
    // Likewise for the revisions in between.
    if (revision > known + 1) this.runs.delete(repo);
    this.want(repo, checkpoint.position);
  }

  private want(repo: string, head: number): void {
    this.backlog.setHead(repo, head);
    this.scheduler.add(repo);
  }

  private async sweep(): Promise<void> {
    if (!this.listed) await this.list();
    for (const [repo, head] of await this.heads.next()) {
      if (repo === organisationStream) continue;
      if (head <= this.backlog.positionOf(repo) && !this.unfinished.has(repo)) continue;
      // We heard of nothing new, so another replica has probably read it.
      if (this.backlog.headOf(repo) === 0) this.runs.delete(repo);
      this.upstream.delete(repo);
      this.want(repo, head);
    }
  }

  /**
   * Finds the repositories that have work without a new event: this learner, or the one it follows, has a new version.
   */
  private async list(): Promise<void> {
    const { name, follows } = this.learner;
    const { documents } = this.platform;
    const followed = follows ? await documents.list<Checkpoint>(stateCollection(follows.name)) : [];
    const generations = new Map(followed.map(({ key, value }) => [key, generationName(value.pass)]));
    for (const { key, value } of await documents.list<Checkpoint>(stateCollection(name))) {
      this.note(key, value);
      if (value.pass.upstream !== generations.get(key)) this.unfinished.add(key);
    }
    this.listed = true;
  }

  /** Reads some events and stores the result. True where more are waiting, which then queue behind other repositories. */
  private async turn(repo: string): Promise<boolean> {
    const { events: store, documents, bus } = this.platform;
    let run = this.runs.get(repo);
    this.runs.delete(repo);
    if (!run) {
      run = await ProjectionRun.open({ learner: this.learner, documents, events: store, log: this.log }, repo);
      this.note(repo, run.checkpoint);
    }
    const upstream = await this.upstreamOf(run);
    if (this.learner.follows && !upstream) return false;
    if (run.superseded && !run.reclaim(upstream?.pass.rebuild ?? (await this.lastRebuild(repo)))) return false;
    if (upstream) run.follow(upstream);
    this.note(repo, run.checkpoint);

    const reach = (): number => Math.max(this.backlog.headOf(repo), run.rereadsUntil);
    const skip = this.failures.get(repo);
    this.failures.delete(repo);
    // The turn ends with the skipped event, so that a later failure does not undo the skip.
    const until = Math.min(upstream?.position ?? reach(), run.position + eventsPerTurn, skip ?? Infinity);
    const wanted = until - run.position;
    if (wanted > 0) {
      const { position } = run;
      const events = await store.read(repo, position, wanted);
      if (events.length === 0) throw new Error(`The stream of ${repo} ends before event ${position + 1}.`);
      const failed = await run.learn(events, upstream, skip);
      if (failed === 'conflict') return true;
      if (failed !== undefined) {
        this.failures.set(repo, failed);
        return true;
      }
    }
    const saved = await run.save();
    if (saved === 'conflict') return true;
    this.runs.set(repo, run);
    this.note(repo, run.checkpoint);
    if (saved) bus.publish(learnedSubject(this.learner.name), saved);

    if ((await run.removeOutdatedPages()) || run.position < (upstream?.position ?? reach())) return true;
    if (this.asks(run.checkpoint)) this.background.run('Queueing a question for the model', () => this.ask(run));
    return false;
  }

  private async lastRebuild(repo: string): Promise<number> {
    const key = eventKeys.rebuild(repo);
    return (await this.platform.events.latest([key])).get(key)?.seq ?? 0;
  }

  private async upstreamOf({ repo, checkpoint }: ProjectionRun): Promise<Checkpoint | undefined> {
    const { follows } = this.learner;
    if (!follows) return undefined;
    const heard = this.upstream.get(repo)?.checkpoint;
    // Only the store may start a new generation: a message can be an old one.
    const upstream =
      heard && generationName(heard.pass) === checkpoint.pass.upstream
        ? heard
        : (await this.platform.documents.get<Checkpoint>(stateCollection(follows.name), repo))?.value;
    // During an upgrade: what another version handed on may have another shape, or lie on other pages.
    return upstream?.pass.version === follows.version ? upstream : undefined;
  }

  private note(repo: string, checkpoint: Checkpoint): void {
    this.backlog.setPosition(repo, checkpoint.pass.version < this.learner.version ? 0 : checkpoint.position);
    if (this.asks(checkpoint) || checkpoint.outdated) this.unfinished.add(repo);
    else this.unfinished.delete(repo);
  }

  private asks({ asking }: Checkpoint): boolean {
    return asking && this.config.modelAvailable;
  }

  private async ask({ repo, state }: ProjectionRun): Promise<void> {
    for (const request of this.learner.requests?.(state) ?? [])
      await queueModelJob(this.platform.jobs, { repo, request });
  }
}
