import { Inject, Injectable } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import type { explainPolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { type Delivery, deliveryOf } from '@economizer/contracts/delivery';
import type { Trial } from '@economizer/contracts/ledger';
import { type Mode, modeSchema } from '@economizer/contracts/names';
import type { Audience } from '@economizer/contracts/policy';
import { matchesAny, matchesPattern } from '@economizer/contracts/repository';
import { ledger } from '@economizer/ledger/learner';
import { isTakenBy } from '@economizer/levers/applicable';
import { allLevers } from '@economizer/levers/catalog';
import { learned } from '@economizer/levers/lever';
import { leverNamed } from '@economizer/levers/registry';
import { loopJudge } from '@economizer/loops/learner';
import { valuesFor } from '@economizer/policy/compose';
import { explainLever, explainSkills } from '@economizer/policy/explain';
import { type Rollout, rolloutOf, switchesOf } from '@economizer/policy/rollout';
import { overridesFor } from '@economizer/policy/settings';
import { Organisation } from '@economizer/runtime/organisation';
import { Policies } from './policies';
import { Sections } from './sections';

type Explanation = Answer<typeof explainPolicy>;

/** Says what agents really get, and why, by the rules that compose their policies. Every report asks here. */
@Injectable()
export class Explanations {
  constructor(
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  of(audience: Audience): Explanation {
    const { repo, mode, agent } = audience;
    const lever = this.leversIn(repo, mode);
    const levers: Explanation['levers'] = {};
    for (const { name } of allLevers) {
      const lacksSwitch = leverNamed(name) && !isTakenBy(agent, name);
      const reason = lacksSwitch ? `${agent} has no switch for it.` : lever(name).reason;
      if (reason) levers[name] = reason;
    }
    return { policy: this.policies.of(audience), levers, withheldSkills: this.skillsOf(audience).withheld };
  }

  /** Gives a lever's mode in one repository and mode, and what holds it back. */
  leversIn(
    repo: string,
    mode: Mode,
    paused = this.organisation.isPaused(repo),
  ): (lever: string) => Rollout & { reason?: string } {
    const { organisation } = this;
    const settings = organisation.settingsFor(repo, mode, paused);
    const switches = switchesOf(repo, this.sections.of(ledger, repo), settings, organisation.state.trials);
    const causes = { overrides: overridesFor(organisation.state.overrides, repo, mode), paused };
    return (lever) => ({ ...rolloutOf(lever, switches), reason: explainLever(lever, switches, causes) });
  }

  /**
   * By skill id: whether the repositories' agents get it in these environments. Those for which it does not hold are not
   * counted.
   */
  skillDeliveries(repos: readonly string[], environments: readonly (string | undefined)[]): Map<string, Delivery> {
    const entries = new Map<string, (string | undefined)[]>();
    const add = (id: string, reason?: string): void => {
      if (!entries.get(id)?.push(reason)) entries.set(id, [reason]);
    };
    for (const audience of repos.flatMap((repo) => this.audiencesIn(repo, environments))) {
      const { served, withheld } = this.skillsOf(audience);
      for (const { id } of served) add(id);
      for (const { id, cause, reason } of withheld)
        if (!['environment', 'agent', 'approval'].includes(cause)) add(id, reason);
    }
    return new Map([...entries].map(([id, reasons]) => [id, deliveryOf(reasons)]));
  }

  /** Of a live trial, in one repository or in those of the grant. */
  trialDelivery(trial: Trial, grant: Grant, repo?: string): Delivery {
    const pattern = trial.repos;
    const unmatched = repo === undefined ? this.unmatched(pattern, grant) : undefined;
    if (unmatched) return deliveryOf([unmatched]);
    const repos =
      repo === undefined ? this.sections.repos(grant).filter((each) => matchesPattern(pattern, each)) : [repo];
    // Before any task, a pattern's own settings are those that its repositories will have.
    const places = repos.length > 0 ? repos : [pattern];
    return deliveryOf(
      places.flatMap((each) => modeSchema.options.map((mode) => this.trialWithheld(trial, each, mode))),
    );
  }

  /** Says so where a pattern matches no repository, as a mistyped one does. A grant cannot tell that of a wider pattern. */
  unmatched(pattern: string, grant: Grant): string | undefined {
    if (pattern === '*' || !matchesAny(grant.repos, pattern) || this.sections.has(pattern)) return undefined;
    const isMatched = this.sections.repos().some((repo) => matchesPattern(pattern, repo));
    return isMatched ? undefined : `No repository that has sent a task matches ${pattern}.`;
  }

  private trialWithheld({ lever, value }: Trial, repo: string, mode: Mode): string | undefined {
    const { reason } = this.leversIn(repo, mode)(lever);
    if (reason !== undefined || value !== learned || !leverNamed(lever)) return reason;
    const isServed = (agent: string): boolean =>
      valuesFor(this.policies.knowledgeOf(repo), this.policies.contextOf({ repo, agent, mode }))[lever] !== undefined;
    return this.agentsIn(repo).some(isServed) ? undefined : `No value has been learned yet for ${mode} mode.`;
  }

  private agentsIn(repo: string): string[] {
    const agents = new Set(this.sections.of(loopJudge, repo)?.scopes.map(({ agent }) => agent));
    return agents.size > 0 ? [...agents] : ['claude-code'];
  }

  private skillsOf(audience: Audience): ReturnType<typeof explainSkills> {
    const { repo, mode } = audience;
    return explainSkills(
      this.policies.knowledgeOf(repo),
      this.policies.contextOf(audience),
      this.leversIn(repo, mode)('skills'),
    );
  }

  /** Each agent that has run there, in both modes. Of the workloads only frozen ones get other skills than the rest. */
  private audiencesIn(repo: string, environments: readonly (string | undefined)[]): Audience[] {
    const usual = this.agentsIn(repo).flatMap((agent) =>
      modeSchema.options.map((mode) => ({ agent, mode, workload: undefined })),
    );
    const frozen = this.organisation.state.rollbacks.filter((each) => each.repo === repo);
    return [...usual, ...frozen].flatMap(({ agent, mode, workload }) =>
      environments.map((environment) => ({ repo, agent, mode, workload, environment })),
    );
  }
}
