import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Digest } from '@economizer/contracts/digest';
import { eventKeys, type NewEvent } from '@economizer/contracts/events';
import { priorGroup } from '@economizer/contracts/learner';
import { organisationStream } from '@economizer/contracts/organisation';
import type { ModelId } from '@economizer/contracts/prices';
import { matchesPattern } from '@economizer/contracts/repository';
import type { Settings } from '@economizer/contracts/settings';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus, EventStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Streams } from '@economizer/platform/streams/streams';
import { modelsOf } from '@economizer/pricing/adoption';
import { isSameModel } from '@economizer/pricing/finder';
import { toolStats } from '@economizer/tools/learner';
import { PriceAdoption } from './prices';
import { priorOf } from './priors';
import { SharedSkillAdoption } from './shared-skills';

/** The learners whose rules start from a prior. Others read today's, when they serve. */
const { name: learner } = toolStats;

/** An event that closes or corrects a task, with the task as it then stands. */
export interface TaskWrite extends Pick<NewEvent, 'event' | 'key'> {
  digest: Digest;
}

interface Adopted {
  head: number;
  settings: Settings;
  groups: string[];
  models: ModelId[];
}

/** Rules read only their own stream, so it adopts the organisation's settings, prices and priors as events. */
@Injectable()
export class Adoption implements OnModuleInit {
  /** A cache of what each stream has adopted. An entry is valid while the stream's head is unchanged. */
  private readonly adopted = new LRUCache<string, Adopted>({ max: 5_000 });

  constructor(
    @Inject(SharedSkillAdoption) private readonly sharedSkills: SharedSkillAdoption,
    @Inject(PriceAdoption) private readonly prices: PriceAdoption,
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onModuleInit(): void {
    this.organisation.onChange((event) => {
      if (event.type !== 'setting-changed' || event.name.startsWith('levers.')) return;
      this.background.run('Adopting changed settings', () => this.spread(event.repos));
    });
  }

  /** Appends task events, after whatever the stream must adopt before them. Gives the stream's head. */
  async append(repo: string, decide: () => Promise<TaskWrite[]>): Promise<number> {
    let checked: Omit<Adopted, 'head'> | undefined;
    const head = await this.streams.update(repo, async (from) => {
      const writes = await decide();
      checked = undefined;
      if (writes.length === 0) return [];
      const settings = this.organisation.settingsFor(repo);
      const cached = this.adopted.get(repo);
      const known = cached?.head === from && cached.settings === settings ? cached : { groups: [], models: [] };
      const tasks = writes.map(({ digest }) => digest);
      const groups = [...new Set(tasks.map(priorGroup))].filter(
        (group) => !known.groups.some((each) => each === group),
      );
      const models = modelsOf(tasks).filter((id) => !known.models.some((each) => isSameModel(each, id)));
      checked = { settings, groups: [...known.groups, ...groups], models: [...known.models, ...models] };
      return [
        ...(groups.length > 0 ? await this.due(repo, groups) : []),
        ...(models.length > 0 ? await this.prices.due(repo, models) : []),
        ...(await this.sharedSkills.due(repo, tasks)),
        ...writes.map(({ event, key, digest }) => ({ event, key, actor: digest.actor.id })),
      ];
    });
    if (checked) this.adopted.set(repo, { ...checked, head });
    return head;
  }

  private async due(repo: string, groups: readonly string[]): Promise<NewEvent[]> {
    const key = eventKeys.settings(repo);
    const latest = await this.events.latest([key, ...groups.map((group) => eventKeys.prior(repo, learner, group))]);
    const adopted = latest.get(key)?.event;
    const differs = (): boolean =>
      adopted?.type !== 'settings-adopted' ||
      rulesOf(adopted.settings) !== rulesOf(this.organisation.settingsFor(repo));
    // Another replica may have adopted a change that we have yet to hear of.
    if (!this.organisation.loaded || (adopted && differs())) await this.organisation.refresh();

    const due: NewEvent[] = [];
    if (differs())
      due.push({ key, event: { type: 'settings-adopted', settings: this.organisation.settingsFor(repo) } });
    for (const group of groups) {
      const priorKey = eventKeys.prior(repo, learner, group);
      if (latest.get(priorKey)?.event.type === 'prior-adopted') continue;
      const prior = (await priorOf(this.bus, toolStats, group)) ?? null;
      due.push({ key: priorKey, event: { type: 'prior-adopted', learner, group, prior } });
    }
    return due;
  }

  /** A repository that this misses adopts the change with its next task. */
  private async spread(pattern: string): Promise<void> {
    for (const repo of (await this.events.heads()).keys()) {
      if (repo === organisationStream || !matchesPattern(pattern, repo) || this.background.ended) continue;
      await this.streams.update(repo, async () => [
        ...(await this.due(repo, [])),
        ...(await this.prices.due(repo, [])),
      ]);
    }
  }
}

/** Lever modes apply when a policy is served, and change nothing that is learned. */
function rulesOf({ levers, ...rules }: Settings): string {
  return JSON.stringify(rules);
}
