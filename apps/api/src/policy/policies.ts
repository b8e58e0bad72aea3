import { Inject, Injectable } from '@nestjs/common';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { Organisation } from '@economizer/runtime/organisation';
import { Config } from '@economizer/platform/service/config';
import { composePolicy, type Knowledge, type PolicyContext } from '@economizer/policy/compose';
import { describeFrozen } from '@economizer/policy/explain';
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
    return composePolicy(this.knowledgeOf(audience.repo), this.contextOf(audience));
  }

  contextOf(audience: Audience): PolicyContext {
    // An empty policy would replace the good one that an adapter has cached.
    if (!this.sections.loaded || !this.organisation.loaded)
      throw new Problem(503, 'The service is starting. Try again.');
    const { trials, rollbacks, sharedSkills } = this.organisation.state;
    return {
      audience,
      settings: this.organisation.settingsFor(audience.repo, audience.mode),
      modelAvailable: this.config.modelAvailable,
      trials,
      sharedSkills,
      rollback: rollbackFor(rollbacks, audience),
      paused: this.organisation.isPaused(audience.repo),
    };
  }

  /** Names the frozen policies of a repository, which a decision that adds to a policy does not reach. */
  frozenNotice(repo: string, agent?: string): string | undefined {
    const frozen = this.organisation.state.rollbacks.filter(
      (each) => each.repo === repo && each.agent === (agent ?? each.agent),
    );
    return frozen.length > 0 ? describeFrozen(frozen) : undefined;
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
