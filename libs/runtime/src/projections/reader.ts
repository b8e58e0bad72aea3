import { Inject, Injectable } from '@nestjs/common';
import type { Learner, LearnerShapes } from '@economizer/contracts/learner';
import type { Progress, Reason } from '@economizer/policy/advance';
import { Bus, Documents, type Stop } from '@economizer/platform/ports';
import {
  type CheckpointMessage,
  learnedSubject,
  listPages,
  generationName,
  type Page,
  pageKey,
  pageCollection,
  type Published,
  type Checkpoint,
  stateCollection,
  versionOfGeneration,
} from './storage';

function isBy({ version }: Learner, published: Published | undefined): published is Published {
  return published !== undefined && versionOfGeneration(published.pass) === version;
}

/** Reads what learners have stored. What another version of a learner stored counts as absent. */
@Injectable()
export class ProjectionReader {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  /** The learner's initial state where it has stored none. */
  async state<Shapes extends LearnerShapes>(learner: Learner<Shapes>, repo: string): Promise<Shapes['state']> {
    const stored = await this.documents.get<Checkpoint, Progress>(stateCollection(learner.name), repo);
    return stored?.detail && stored.value.pass.version === learner.version ? stored.detail.state : learner.initial();
  }

  /** By repository. */
  async sections<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Promise<Map<string, Shapes['section']>> {
    const stored = await this.documents.list<Checkpoint>(stateCollection(learner.name));
    return new Map(
      stored.flatMap(({ key, value: { published } }) => (isBy(learner, published) ? [[key, published.section]] : [])),
    );
  }

  async page<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    repo: string,
    name: string,
    generation?: string,
  ): Promise<Shapes['page'] | undefined> {
    generation ??= await this.generationOf(learner, repo);
    return (await this.documents.get<Page>(pageCollection(learner.name), pageKey(repo, generation, name)))?.value
      .content;
  }

  /** By name, in the order of their names. A caller that knows the published generation saves a query. */
  async pages<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    repo: string,
    prefix: string,
    generation?: string,
  ): Promise<Map<string, Shapes['page']>> {
    const start = pageKey(repo, generation ?? (await this.generationOf(learner, repo)));
    const stored = await this.documents.list<Page>(pageCollection(learner.name), start + prefix);
    const pages = stored.map(({ key, value }) => [key.slice(start.length), value.content] as const);
    return new Map(prefix ? pages : pages.filter(([name]) => !name.startsWith('@')));
  }

  /** Oldest first. */
  async reasons(learner: Learner, repo: string): Promise<Reason[]> {
    return [...(await this.pages(learner, repo, listPages.reasons)).values()].flat() as Reason[];
  }

  /** Of the subscribers that name the same group, one is told of each new section. A message may be lost. */
  onSection<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    handler: (repo: string, section: Shapes['section']) => unknown,
    group?: string,
  ): Promise<Stop> {
    const hear = (message: unknown): unknown => {
      const { repo, checkpoint } = message as CheckpointMessage;
      const { published, pass } = checkpoint;
      return isBy(learner, published) && published.pass === generationName(pass) && handler(repo, published.section);
    };
    return this.bus.subscribe(learnedSubject(learner.name), hear, group);
  }

  private async generationOf(learner: Learner, repo: string): Promise<string> {
    const published = (await this.documents.get<Checkpoint>(stateCollection(learner.name), repo))?.value.published;
    return isBy(learner, published) ? published.pass : '';
  }
}
