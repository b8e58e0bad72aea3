import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { eventKeys } from '@economizer/contracts/events';
import { hashOf } from '@economizer/contracts/hash';
import type { Learner } from '@economizer/contracts/learner';
import type { ModelJob } from '@economizer/contracts/models';
import { organisationStream } from '@economizer/contracts/organisation';
import { modelRetry } from '@economizer/models/config';
import { Platform } from '../ports';
import { Chores } from '../service/chores';
import { Config } from '../service/config';
import { Log } from '../service/log';
import { Metrics } from '../service/metrics';
import { type Appended, appendedSubjects } from '../streams/streams';
import { Backlog } from './backlog';
import { Reading } from './reading';
import { Rota } from './rota';
import { type Announced, learnedSubject, nameOfPass, type Standing, stateShelf } from './shelves';

export const theLearner = Symbol('learner');

const eventsPerTurn = 200;
/** Storing a state costs as much as learning from many events, so some may gather. A follower's have gathered already. */
const restMs = 150;

/** Keeps one learner current with every repository's stream. Any number of replicas may run. */
@Injectable()
export class LearnerRunner implements OnModuleInit {
  private readonly rota: Rota;
  private readonly readings = new LRUCache<string, Reading>({ max: 200 });
  private readonly upstream = new LRUCache<string, Announced>({ max: 2_000 });
  private readonly backlog: Backlog;
  /** Those with open questions or outdated pages, which get a turn at every sweep. */
  private readonly unfinished = new Set<string>();
  /** By repository, the event at which a rule threw in the last turn. A rebuild skips the same one. */
  private readonly failures = new Map<string, number>();
  private listed = false;

  constructor(
    @Inject(theLearner) private readonly learner: Learner,
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Config) private readonly config: Config,
    @Inject(Chores) private readonly chores: Chores,
    @Inject(Metrics) metrics: Metrics,
    @Inject(Log) private readonly log: Log,
  ) {
    this.backlog = new Backlog(learner.name, metrics);
    this.rota = new Rota(learner.follows ? 0 : restMs, chores, `Learning by ${learner.name}`, (repo) =>
      this.turn(repo),
    );
  }

  async onModuleInit(): Promise<void> {
    const { name, follows } = this.learner;
    const { bus } = this.platform;
    if (follows)
      await bus.subscribe(learnedSubject(follows.name), (message) => this.onUpstream(message as Announced), name);
    else await bus.subscribe(appendedSubjects.repository, (message) => this.onAppended(message as Appended), name);
    bus.onReconnect(() => (this.listed = false));
    await this.chores.sweep(`Looking for unread events for ${name}`, () => this.sweep());
  }

  private onAppended({ stream, after, head }: Appended): void {
    // The events in between were announced to another replica, so our cached state is stale.
    if (after > Math.max(this.backlog.headOf(stream), this.backlog.positionOf(stream))) this.readings.delete(stream);
    this.want(stream, head);
  }

  private onUpstream(announced: Announced): void {
    const { repo, revision, standing } = announced;
    const known = this.upstream.get(repo)?.revision ?? 0;
    if (revision > known) this.upstream.set(repo, announced);
    // Likewise for the revisions in between.
    if (revision > known + 1) this.readings.delete(repo);
    this.want(repo, standing.position);
  }

  private want(repo: string, head: number): void {
    this.backlog.reach(repo, head);
    this.rota.add(repo);
  }

  private async sweep(): Promise<void> {
    if (!this.listed) await this.list();
    for (const [repo, head] of await this.platform.events.heads()) {
      if (repo === organisationStream) continue;
      if (head <= this.backlog.positionOf(repo) && !this.unfinished.has(repo)) continue;
      // We heard of nothing new, so another replica has probably read it.
      if (this.backlog.headOf(repo) === 0) this.readings.delete(repo);
      this.upstream.delete(repo);
      this.want(repo, head);
    }
  }

  /** New rules, ours or those of the learner that we follow, make work without adding an event. */
  private async list(): Promise<void> {
    const { name, follows } = this.learner;
    const { documents } = this.platform;
    const followed = follows ? await documents.list<Standing>(stateShelf(follows.name)) : [];
    const passes = new Map(followed.map(({ key, value }) => [key, nameOfPass(value.pass)]));
    for (const { key, value } of await documents.list<Standing>(stateShelf(name))) {
      this.note(key, value);
      if (value.pass.upstream !== passes.get(key)) this.unfinished.add(key);
    }
    this.listed = true;
  }

  /** Reads some events and stores the result. True where more are waiting, which then queue behind other repositories. */
  private async turn(repo: string): Promise<boolean> {
    const { events: store, documents, bus } = this.platform;
    let reading = this.readings.get(repo);
    this.readings.delete(repo);
    if (!reading) {
      reading = await Reading.open({ learner: this.learner, documents, log: this.log }, repo);
      this.note(repo, reading.standing);
    }
    const upstream = await this.upstreamOf(reading);
    if (this.learner.follows && !upstream) return false;
    if (reading.superseded && !reading.takeBack(upstream?.pass.rebuild ?? (await this.lastRebuild(repo)))) return false;
    if (upstream) reading.follow(upstream);
    this.note(repo, reading.standing);

    const reach = (): number => Math.max(this.backlog.headOf(repo), reading.rereadsUntil);
    const skip = this.failures.get(repo);
    this.failures.delete(repo);
    // The turn ends with the skipped event, so that a later failure does not undo the skip.
    const until = Math.min(upstream?.position ?? reach(), reading.position + eventsPerTurn, skip ?? Infinity);
    const wanted = until - reading.position;
    if (wanted > 0) {
      const { position } = reading;
      const events = await store.read(repo, position, wanted);
      if (events.length === 0) throw new Error(`The stream of ${repo} ends before event ${position + 1}.`);
      const failed = await reading.learn(events, upstream, skip);
      if (failed !== undefined) {
        this.failures.set(repo, failed);
        return true;
      }
    }
    const saved = await reading.save();
    if (saved === 'conflict') return true;
    this.readings.set(repo, reading);
    this.note(repo, reading.standing);
    if (saved) bus.publish(learnedSubject(this.learner.name), saved);

    if ((await reading.tidy()) || reading.position < (upstream?.position ?? reach())) return true;
    if (this.asks(reading.standing)) this.chores.run('Queueing a question for the model', () => this.ask(reading));
    return false;
  }

  private async lastRebuild(repo: string): Promise<number> {
    const key = eventKeys.rebuild(repo);
    return (await this.platform.events.latest([key])).get(key)?.seq ?? 0;
  }

  private async upstreamOf({ repo, standing }: Reading): Promise<Standing | undefined> {
    const { follows } = this.learner;
    if (!follows) return undefined;
    const heard = this.upstream.get(repo)?.standing;
    // Only the store may start a new pass: a message can be an old one.
    const upstream =
      heard && nameOfPass(heard.pass) === standing.pass.upstream
        ? heard
        : (await this.platform.documents.get<Standing>(stateShelf(follows.name), repo))?.value;
    // During an upgrade: what another version handed on may have another shape, or lie on other pages.
    return upstream?.pass.version === follows.version ? upstream : undefined;
  }

  private note(repo: string, standing: Standing): void {
    this.backlog.stand(repo, standing.pass.version < this.learner.version ? 0 : standing.position);
    if (this.asks(standing) || standing.outdated) this.unfinished.add(repo);
    else this.unfinished.delete(repo);
  }

  private asks({ asking }: Standing): boolean {
    return asking && this.config.modelAvailable;
  }

  private async ask({ repo, state }: Reading): Promise<void> {
    for (const request of this.learner.requests?.(state) ?? []) {
      const job: ModelJob = { repo, request };
      await this.platform.jobs.add(request.purpose, hashOf(repo, request.id), job, modelRetry);
    }
  }
}
