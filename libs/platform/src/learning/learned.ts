import { Inject, Injectable } from '@nestjs/common';
import type { Learner, LearnerShapes } from '@economizer/contracts/learner';
import type { Reason } from '@economizer/policy/advance';
import { Bus, Documents, type Stop } from '../ports';
import {
  type Announced,
  type Detail,
  learnedSubject,
  listPages,
  nameOfPass,
  type Page,
  pageKey,
  pageShelf,
  type Published,
  type Standing,
  stateShelf,
  versionOfPass,
} from './shelves';

function isBy({ version }: Learner, published: Published | undefined): published is Published {
  return published !== undefined && versionOfPass(published.pass) === version;
}

/** Reads what learners have stored. What another version of a learner stored counts as absent. */
@Injectable()
export class Learned {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Bus) private readonly bus: Bus,
  ) {}

  async state<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    repo: string,
  ): Promise<Shapes['state'] | undefined> {
    const stored = await this.documents.get<Standing, Detail>(stateShelf(learner.name), repo);
    return stored?.value.pass.version === learner.version ? stored.detail?.state : undefined;
  }

  /** By repository. */
  async sections<Shapes extends LearnerShapes>(learner: Learner<Shapes>): Promise<Map<string, Shapes['section']>> {
    const stored = await this.documents.list<Standing>(stateShelf(learner.name));
    return new Map(
      stored.flatMap(({ key, value: { published } }) => (isBy(learner, published) ? [[key, published.section]] : [])),
    );
  }

  async page<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    repo: string,
    name: string,
  ): Promise<Shapes['page'] | undefined> {
    const pass = await this.passOf(learner, repo);
    return (await this.documents.get<Page>(pageShelf(learner.name), pageKey(repo, pass, name)))?.value.content;
  }

  /** By name, in the order of their names. A caller that knows the published pass saves a query. */
  async pages<Shapes extends LearnerShapes>(
    learner: Learner<Shapes>,
    repo: string,
    prefix: string,
    pass?: string,
  ): Promise<Map<string, Shapes['page']>> {
    const start = pageKey(repo, pass ?? (await this.passOf(learner, repo)));
    const stored = await this.documents.list<Page>(pageShelf(learner.name), start + prefix);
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
      const { repo, standing } = message as Announced;
      const { published, pass } = standing;
      return isBy(learner, published) && published.pass === nameOfPass(pass) && handler(repo, published.section);
    };
    return this.bus.subscribe(learnedSubject(learner.name), hear, group);
  }

  private async passOf(learner: Learner, repo: string): Promise<string> {
    const published = (await this.documents.get<Standing>(stateShelf(learner.name), repo))?.value.published;
    return isBy(learner, published) ? published.pass : '';
  }
}
