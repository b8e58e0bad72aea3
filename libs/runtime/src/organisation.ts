import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type Grant, hasRole } from '@economizer/contracts/access';
import type { Recorded } from '@economizer/contracts/events';
import type { Mode } from '@economizer/contracts/names';
import { type OrganisationEvent, organisationStream, type Token } from '@economizer/contracts/organisation';
import { matchesAny } from '@economizer/contracts/repository';
import type { Settings } from '@economizer/contracts/settings';
import { aliasesOf, evolveOrganisation, newOrganisation } from '@economizer/policy/organisation';
import { applyOverrides, overridesFor } from '@economizer/policy/settings';
import { Bus, Documents, EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { appendedSubjects, Streams } from '@economizer/platform/streams/streams';
import { withDeadline } from '@economizer/platform/transport/deadline';
import { OrganisationSnapshot } from './organisation-snapshot';

const pageSize = 1_000;
const eventsPerSnapshot = 1_000;
const catchUpMs = 250;

/** The organisation's tokens, settings and trials, held in memory and kept current. */
@Injectable()
export class Organisation implements OnModuleInit {
  readonly state = newOrganisation();
  /** False until the stream has been read once. */
  loaded = false;
  private readonly snapshot: OrganisationSnapshot;
  private catchingUp?: Promise<void>;
  private readonly listeners: ((event: OrganisationEvent) => void)[] = [];
  /** By the overrides that apply, so that repositories with the same settings share one object. */
  private readonly settings = new LRUCache<string, Settings>({ max: 1_000 });
  /** Tokens by actor. Every batch looks its actor up, and there may be tens of thousands of tokens. */
  private readonly tokens = new LRUCache<string, Token[]>({
    max: 20_000,
    memoMethod: (actor) => [...this.state.tokens.values()].filter(({ grant }) => grant.actor === actor),
  });

  constructor(
    @Inject(EventStore) private readonly store: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Documents) documents: Documents,
  ) {
    this.snapshot = new OrganisationSnapshot(store, documents);
  }

  async onModuleInit(): Promise<void> {
    await this.bus.subscribe(appendedSubjects.organisation, () => this.refresh());
    await this.background.sweep("Reading the organisation's stream", () => this.refresh());
  }

  /** The settings in force: a pause turns every lever off. Without a mode, overrides for one mode are left out. */
  settingsFor(repo: string, mode?: Mode, paused = this.isPaused(repo)): Settings {
    const overrides = overridesFor(this.state.overrides, repo, mode);
    if (paused) overrides.push({ repos: '*', name: 'levers.all', value: 'off' });
    const key = JSON.stringify(overrides);
    let settings = this.settings.get(key);
    if (!settings) this.settings.set(key, (settings = applyOverrides(overrides)));
    return settings;
  }

  isPaused(repo: string): boolean {
    const { paused } = this.state;
    return paused.length > 0 && [repo, ...aliasesOf(this.state, repo)].some((key) => matchesAny(paused, key));
  }

  /** The key under which a repository is kept: its own, unless an admin has made that an alias. */
  keyOf(repo: string): string {
    return this.state.aliases.get(repo) ?? repo;
  }

  /** Whether an adapter may work under this name. A token for an alias keeps working, as an admin of both keys decided. */
  admits({ repos }: Grant, repo: string): boolean {
    return matchesAny(repos, repo) || matchesAny(repos, this.keyOf(repo));
  }

  /** The grant of an actor's newest valid adapter token: what the actor may do over NATS. */
  grantOf(actor: string): Grant | undefined {
    const now = Date.now();
    const isValid = ({ grant, expiresAt }: Token): boolean => expiresAt > now && hasRole(grant, 'adapter');
    return this.tokens.memo(actor).findLast(isValid)?.grant;
  }

  /** `state` includes the event when this resolves. */
  async append(event: OrganisationEvent, actor?: string, key?: string): Promise<void> {
    await this.streams.append(organisationStream, [{ event, actor, key }]);
    await this.refresh();
  }

  /** For events after those that the service started with. */
  onChange(listener: (event: OrganisationEvent) => void): void {
    this.listeners.push(listener);
  }

  /**
   * A `refresh` for unauthenticated requests: concurrent calls share one read, and it gives up soon if the store is
   * down.
   */
  catchUp(): Promise<void> {
    this.catchingUp ??= sleep(5).then(() => {
      this.catchingUp = undefined;
      return withDeadline(catchUpMs, "the organisation's stream", this.refresh()).catch(() => undefined);
    });
    return this.catchingUp;
  }

  async refresh(): Promise<void> {
    if (!this.loaded && this.state.position === 0) await this.restore();
    const from = this.state.position;
    for (let more = true; more;) {
      const events = await this.store.read<OrganisationEvent>(organisationStream, this.state.position, pageSize);
      // Another refresh may have overtaken this one.
      for (const recorded of events) if (recorded.seq > this.state.position) this.apply(recorded);
      more = events.length === pageSize;
      if (more) this.snapshot.prune(this.state);
    }
    this.loaded = true;
    if (Math.floor(this.state.position / eventsPerSnapshot) > Math.floor(from / eventsPerSnapshot))
      this.background.run("Saving the organisation's snapshot", () => this.snapshot.save(this.state));
  }

  private async restore(): Promise<void> {
    const { position, events } = await this.snapshot.load();
    // Another refresh was quicker.
    if (this.state.position > 0) return;
    for (const recorded of events) this.apply(recorded);
    this.state.position = position;
  }

  private apply(recorded: Recorded<OrganisationEvent>): void {
    const { event } = recorded;
    evolveOrganisation(this.state, recorded);
    this.snapshot.note(recorded);
    if (event.type === 'token-issued') this.tokens.delete(event.token.grant.actor);
    if (event.type === 'token-revoked') this.tokens.clear();
    if (this.loaded) for (const listener of this.listeners) listener(event);
  }
}
