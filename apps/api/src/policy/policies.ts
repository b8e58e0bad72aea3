import { Inject, Injectable } from '@nestjs/common';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { Config } from '@economizer/platform/service/config';
import { composePolicy, type Knowledge } from '@economizer/policy/compose';
import { rollbackFor } from '@economizer/policy/rollback';
import { withVetoes } from '@economizer/policy/vetoes';
import { Problem } from '../http/problem';
import { Priors } from './priors';
import { Sections } from './sections';

/** Composes policies from what is in memory. */
@Injectable()
export class Policies {
  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Config) private readonly config: Config,
  ) {}

  of(audience: Audience): Policy {
    // An empty policy would replace the good one that an adapter has cached.
    if (!this.sections.loaded || !this.organisation.loaded)
      throw new Problem(503, 'The service is starting. Try again.');
    const { trials, rollbacks, sharedSkills } = this.organisation.state;
    return composePolicy(this.knowledgeOf(audience.repo), {
      audience,
      settings: this.organisation.settingsFor(audience.repo, audience.mode),
      modelAvailable: this.config.modelAvailable,
      trials,
      sharedSkills,
      rollback: rollbackFor(rollbacks, audience),
      paused: this.organisation.isPaused(audience.repo),
    });
  }

  knowledgeOf(repo: string): Knowledge {
    const vetoes = this.organisation.state.vetoes.get(repo) ?? [];
    return {
      section: (learner) => {
        const unread = vetoes.filter(({ seq }) => seq > this.sections.positionOf(learner, repo));
        return withVetoes(learner, this.sections.of(learner, repo), unread);
      },
      prior: (learner, group) => this.priors.of(learner, group),
    };
  }
}
