import { Controller, Inject } from '@nestjs/common';
import { type HistoryReason, policyHistory } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { matchesPattern } from '@economizer/contracts/repository';
import { type Decided, explained, pageOf } from '@economizer/policy/history/reasons';
import { entryBefore } from '@economizer/policy/history/versions';
import { learners } from '@economizer/policy/learners';
import { sameAgent } from '@economizer/policy/rollback';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { environmentGroup } from '@economizer/skills/sharing/pool';
import { type Call, Called, Serves } from '../http/serves';
import { Priors } from './priors';
import { Sections } from './sections';
import { Versions } from './versions';

@Controller()
export class HistoryController {
  constructor(
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(policyHistory)
  async history(@Called() { query }: Call<typeof policyHistory>): Promise<Answer<typeof policyHistory>> {
    const [history, learned] = await Promise.all([this.versions.of(query), this.learnedIn(query.repo)]);
    const decided = this.decidedFor(query.repo);
    const rollbacks = this.organisation.state.rollbacks
      .filter((each) => sameAgent(each, query))
      .map(({ environment, workload, policy }) => ({ environment, workload, version: policy.version }));
    return {
      versions: history
        .map((entry) => explained(entry, entryBefore(history, entry), query, learned, decided))
        .reverse(),
      frozen: rollbacks.at(-1)?.version ?? null,
      rollbacks,
      ...pageOf(learned, decided, query.before),
    };
  }

  /** Newest first. */
  private async learnedIn(repo: string): Promise<HistoryReason[]> {
    const given = await Promise.all(
      learners.map(async (each) =>
        (await this.projections.reasons(each, repo)).map((reason) => ({ ...reason, learner: each.name })),
      ),
    );
    return given.flat().sort((a, b) => b.seq - a.seq);
  }

  /** The organisation's decisions that bear on a repository, newest first. */
  private decidedFor(repo: string): Decided[] {
    const environments = this.sections.of(detectorEvaluator, repo)?.sharing?.environments ?? [];
    return this.organisation.state.decisions
      .filter(({ repos, shared }) => (shared ? environments.includes(shared.environment) : matchesPattern(repos, repo)))
      .map(({ repos, shared, reason, ...rest }) => {
        const pooled = shared && this.priors.of(detectorEvaluator, environmentGroup(shared.environment));
        const skill = pooled?.find(({ fact }) => fact.id === shared?.skill)?.fact.text ?? shared?.skill;
        return { ...rest, learner: 'organisation', reason: skill ? `${reason} ${skill}` : reason };
      })
      .reverse();
  }
}
