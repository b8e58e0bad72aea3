import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { type PriorsReply, priorsSubject } from '@economizer/contracts/internal';
import type { Learner, LearnerName, LearnerShapes } from '@economizer/contracts/learner';
import { Bus } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { learners } from '@economizer/policy/learners';
import { Sections } from './sections';

/** Pooling reads every repository, so the next run waits this many times as long as the last took. */
const restFactor = 200;
const quickMs = 20;
const pooling = learners.filter((learner) => 'priors' in learner);

/** The organisation's experience, pooled from all repositories' sections. */
@Injectable()
export class Priors implements OnModuleInit {
  /** Changes whenever a prior does. */
  generation = 0;
  private pooled = new Map<LearnerName, Map<string, unknown>>();
  private text = '';
  private stale = true;
  private scheduled = false;
  private tookMs = 0;

  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {
    sections.onChange((_repo, name) => {
      if (pooling.some((learner) => learner.name === name)) this.expire();
    });
  }

  async onModuleInit(): Promise<void> {
    const answer = (group: unknown): PriorsReply =>
      Object.fromEntries(pooling.map((each) => [each.name, this.of(each, String(group))]));
    await this.bus.subscribe(priorsSubject, answer, 'api');
  }

  of<Shapes extends LearnerShapes>({ name }: Learner<Shapes>, group: string): Shapes['prior'] | undefined {
    if (this.generation === 0) this.refresh();
    return this.pooled.get(name)?.get(group);
  }

  /**
   * Pools now if that is quick. It is slow only with thousands of repositories, where one change hardly moves a prior.
   */
  refreshIfQuick(): void {
    if (this.tookMs < quickMs) this.refresh();
  }

  private refresh(): void {
    if (!this.stale || !this.sections.loaded) return;
    this.stale = false;
    const start = performance.now();
    // In a fixed order, so that sums round alike on every replica.
    const repos = this.sections.repos().sort();
    const pooled = pooling.map((learner) => {
      const known = repos.filter((repo) => this.sections.of(learner, repo) !== undefined);
      const sections = known.map((repo) => this.sections.of(learner, repo));
      return [learner.name, learner.priors?.(sections, known) ?? []] as const;
    });
    const text = JSON.stringify(pooled);
    if (text !== this.text) this.generation += 1;
    this.text = text;
    this.pooled = new Map(pooled.map(([name, groups]) => [name, new Map(groups)]));
    this.tookMs = performance.now() - start;
  }

  private expire(): void {
    this.stale = true;
    if (this.scheduled) return;
    this.scheduled = true;
    const pool = (): Promise<void> => {
      this.scheduled = false;
      this.refresh();
      return Promise.resolve();
    };
    this.background.run('Pooling priors', pool, Math.max(1, this.tookMs * restFactor));
  }
}
