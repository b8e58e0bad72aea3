import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ServedVersion } from '@economizer/contracts/api/policy';
import { withValues } from '@economizer/contracts/cache-fields';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { Documents } from '@economizer/platform/ports';
import { versionCollection } from '@economizer/platform/streams/collections';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';

const kept = 50;
/** For one version. Some CI systems put a build number in a job's name. */
const placesKept = 100;
/** While the store is slow or away, versions go unrecorded rather than fill our memory. */
const maxWaiting = 1_000;

const keyOf = ({ repo, agent, mode }: Audience): string => `${repo}\n${mode}\n${agent}`;

/** The versions that agents were really given, for a policy's history and its rollback. */
@Injectable()
export class Versions {
  private readonly noted = new LRUCache<string, true>({ max: 50_000 });
  private queue = Promise.resolve();
  private waiting = 0;

  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  /** Stores it later: a lookup never waits for the store. */
  note(audience: Audience, policy: Policy): void {
    const { environment, workload } = audience;
    const id = JSON.stringify([keyOf(audience), environment, workload, policy.version]);
    if (this.noted.has(id) || this.waiting >= maxWaiting) return;
    this.noted.set(id, true);
    this.waiting += 1;
    const served = { at: Date.now(), environment, workload, policy };
    const store = async (): Promise<void> => {
      await this.documents.update<ServedVersion[]>(versionCollection, keyOf(audience), (history) =>
        withServed(history, served),
      );
    };
    const stored = this.queue.then(store).finally(() => (this.waiting -= 1));
    this.queue = stored.catch(() => void this.noted.delete(id));
    this.background.run('Recording a served version', () => stored);
  }

  /** Newest first. */
  async of(audience: Audience): Promise<ServedVersion[]> {
    await this.queue;
    const stored = (await this.documents.get<ServedVersion[]>(versionCollection, keyOf(audience)))?.value ?? [];
    return stored.map((each) => ({ ...each, policy: withValues(each.policy) })).reverse();
  }

  async skillsServedIn(repo: string): Promise<Policy['skills']> {
    await this.queue;
    const histories = await this.documents.list<ServedVersion[]>(versionCollection, `${repo}\n`);
    return histories.flatMap(({ value }) => value.flatMap(({ policy }) => policy.skills));
  }

  async forget(repo: string): Promise<void> {
    await this.queue;
    this.noted.clear();
    await this.documents.remove(versionCollection, `${repo}\n`);
  }
}

/** Undefined where the history has this version for this environment and workload already. */
function withServed(history: ServedVersion[] = [], served: ServedVersion): ServedVersion[] | undefined {
  const known = history.find(({ policy }) => policy.version === served.policy.version);
  if (!known) return thinned([...history, served]);
  const { environment, workload } = served;
  const others = known.alsoServed ?? [];
  if ([known, ...others].some((each) => each.environment === environment && each.workload === workload))
    return undefined;
  known.alsoServed = [...others, { environment, workload }].slice(-placesKept);
  return history;
}

/** Drops one version from a full history, by preference one that differs from the next only in its turn budget. */
function thinned(versions: ServedVersion[]): ServedVersion[] {
  if (versions.length <= kept) return versions;
  const gists = versions.map(({ policy: { skills, maskedTools, values, levers } }) =>
    JSON.stringify([skills, maskedTools, values, levers]),
  );
  const least = gists.slice(0, kept - 10).findIndex((gist, index) => gist === gists[index + 1]);
  return versions.toSpliced(Math.max(0, least), 1);
}
