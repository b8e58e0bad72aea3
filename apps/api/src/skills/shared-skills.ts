import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { SharedSkillRow } from '@economizer/contracts/api/skills';
import { matchesAny } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { environmentGroup } from '@economizer/skills/sharing/pool';
import { sharedRowOf, type Sharing } from '@economizer/skills/sharing/report';
import { type ReviewedShared, reviewShared } from '@economizer/skills/sharing/review';
import { Explanations } from '../policy/explanations';
import { Priors } from '../policy/priors';
import { Sections } from '../policy/sections';

/** The skills that repositories share, from what is in memory. */
@Injectable()
export class SharedSkills {
  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  today(): Sharing {
    return {
      skillsIn: (environment) => this.priors.of(detectorEvaluator, environmentGroup(environment)),
      decisions: this.organisation.state.sharedSkills,
    };
  }

  in(environment: string): ReviewedShared[] {
    const sharing = this.today();
    return reviewShared(
      sharing.skillsIn(environment) ?? [],
      sharing.decisions,
      this.organisation.settingsFor('*').skills,
    );
  }

  /** Those that the grant's repositories are served or have confirmed, with the evidence of those repositories alone. */
  visibleTo(grant: Grant): SharedSkillRow[] {
    const environments = this.sections
      .repos(grant)
      .flatMap((repo) => this.sections.of(detectorEvaluator, repo)?.sharing?.environments ?? []);
    return [...new Set(environments)]
      .sort()
      .flatMap((environment) => this.in(environment))
      .map((skill) => sharedRowOf(skill, (repo) => matchesAny(grant.repos, repo)))
      .filter(({ status, confirmedIn }) => status === 'active' || confirmedIn.length > 0);
  }

  /** Adds to the active ones whether the grant's repositories in their environment get them. */
  withDelivery(rows: readonly SharedSkillRow[], grant: Grant): SharedSkillRow[] {
    const repos = this.sections.repos(grant);
    const environments = new Set(rows.flatMap(({ status, environment }) => (status === 'active' ? environment : [])));
    const byEnvironment = new Map(
      [...environments].map((environment) => {
        const running = repos.filter((repo) =>
          this.sections.of(detectorEvaluator, repo)?.sharing?.environments.includes(environment),
        );
        return [environment, this.explanations.skillDeliveries(running, [environment])];
      }),
    );
    return rows.map((row) =>
      row.status === 'active' ? { ...row, delivery: byEnvironment.get(row.environment)?.get(row.id) } : row,
    );
  }
}
