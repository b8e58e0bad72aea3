import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Digest } from '@economizer/contracts/digest';
import { eventKeys, type NewEvent } from '@economizer/contracts/events';
import { Bus, EventStore } from '@economizer/platform/ports';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { adoptionOf, environmentGroup, factsTestedBy } from '@economizer/skills/sharing/pool';
import { priorOf } from './priors';

/** A stream adopts a shared skill before the first task that was given it, so that this task already tests it. */
@Injectable()
export class SharedSkillAdoption {
  /** Given skills that need no adopting. Most are a repository's own, and the api is asked about each once a minute. */
  private readonly settled = new LRUCache<string, true>({ max: 50_000, ttl: 60_000 });

  constructor(
    @Inject(EventStore) private readonly events: EventStore,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  async due(repo: string, tasks: readonly Digest[]): Promise<NewEvent[]> {
    const due = new Map<string, NewEvent>();
    const keyOf = (id: string): string => eventKeys.prior(repo, detectorEvaluator.name, id);
    for (const { environment, assignment } of tasks) {
      const given = assignment?.applied.skills.filter((id) => !this.settled.has(keyOf(id)) && !due.has(id)) ?? [];
      if (environment === undefined || given.length === 0) continue;
      const facts = factsTestedBy(
        (await priorOf(this.bus, detectorEvaluator, environmentGroup(environment))) ?? [],
        given,
      );
      const stored = await this.events.latest(facts.map(({ id }) => keyOf(id)));
      for (const fact of facts) {
        const key = keyOf(fact.id);
        if (stored.get(key)?.event.type !== 'prior-adopted') due.set(fact.id, { key, event: adoptionOf(fact) });
      }
      for (const id of given) if (!due.has(id)) this.settled.set(keyOf(id), true);
    }
    return [...due.values()];
  }
}
