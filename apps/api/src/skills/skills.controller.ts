import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { decideSkill, explainSkill, listSkills, skillQueue, type SkillRow } from '@economizer/contracts/api/skills';
import { noticeOn } from '@economizer/contracts/delivery';
import { modeSchema } from '@economizer/contracts/names';
import { matchesAny } from '@economizer/contracts/repository';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Organisation } from '@economizer/runtime/organisation';
import { detectorEvaluator, type EvaluatorState } from '@economizer/skills/evaluator';
import type { Reviewed } from '@economizer/skills/lifecycle/review';
import { recipientPages } from '@economizer/skills/recipients';
import * as report from '@economizer/skills/report';
import { adoptionOf } from '@economizer/skills/sharing/pool';
import { reviewWithShared } from '@economizer/skills/sharing/report';
import { Decisions } from '../admin/decisions';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from '../policy/explanations';
import { Policies } from '../policy/policies';
import { Sections } from '../policy/sections';
import { Versions } from '../policy/versions';
import { checkDecision, findSkill } from './checks';
import { SharedSkills } from './shared-skills';

/** Stands for the environments that have no evidence of their own: none has an empty name. */
const otherEnvironment = '';

@Controller()
export class SkillsController {
  constructor(
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Decisions) private readonly decisions: Decisions,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(SharedSkills) private readonly shared: SharedSkills,
  ) {}

  @Serves(listSkills)
  async list(@Called() { query }: Call<typeof listSkills>): Promise<Answer<typeof listSkills>> {
    const { repo, status, offset, limit } = query;
    const state = await this.projections.state(detectorEvaluator, repo);
    const skills = report
      .listSkills(state, this.organisation.settingsFor(repo).skills, this.shared.today())
      .filter((each) => each.status === (status ?? each.status));
    const byMode = modeSchema.options.map((mode) => this.explanations.leversIn(repo, mode)('skills'));
    const lever = (['on', 'observe'] as const).find((each) => byMode.some(({ mode }) => mode === each)) ?? 'off';
    return {
      repo,
      lever,
      notice:
        lever === 'on' ? this.policies.frozenNotice(repo) : [...new Set(byMode.map(({ reason }) => reason))].join(' '),
      total: skills.length,
      skills: skills.slice(offset, offset + limit).map(this.withDelivery(repo, state)),
    };
  }

  @Serves(skillQueue)
  queue(@Called() { query: { offset, limit }, grant }: Call<typeof skillQueue>): Answer<typeof skillQueue> {
    const own = this.sections
      .repos(grant)
      .flatMap((repo) => this.sections.of(detectorEvaluator, repo)?.waiting.map((skill) => ({ repo, ...skill })) ?? []);
    const shared = (matchesAny(grant.repos, '*') ? this.shared.visibleTo(grant) : [])
      .filter(({ status }) => status === 'waiting')
      .map(({ id, text, holds, since, environment, confirmedIn: [repo = ''] }) => ({
        repo,
        environment,
        id,
        text,
        holds,
        since,
      }));
    const waiting = [...own, ...shared].sort((a, b) => a.since - b.since);
    return { total: waiting.length, skills: waiting.slice(offset, offset + limit) };
  }

  @Serves(explainSkill)
  async explain(@Called() { params, query, grant }: Call<typeof explainSkill>): Promise<Answer<typeof explainSkill>> {
    const { repo, offset, limit } = query;
    const [state, pages] = await Promise.all([
      this.projections.state(detectorEvaluator, repo),
      this.projections.pages(detectorEvaluator, repo, recipientPages),
    ]);
    const recipients = [...pages.values()].flat();
    const detail = report.detailOf(this.find(state, repo, params.id), { grant, recipients, offset, limit });
    const isServedIn = (environment: string | undefined): boolean =>
      (this.explanations.skillDeliveries([repo], [environment]).get(detail.id)?.served ?? 'not') !== 'not';
    const { delivery } = this.withDelivery(repo, state)(detail);
    return {
      ...detail,
      delivery,
      servedWithoutEnvironment: isServedIn(undefined),
      servedElsewhere: detail.servedElsewhere && isServedIn(otherEnvironment),
      environments: detail.environments.map((each) => ({ ...each, served: isServedIn(each.environment ?? undefined) })),
    };
  }

  @Serves(decideSkill)
  async decide(
    @Called() { params, body: { repo, decision } }: Call<typeof decideSkill>,
  ): Promise<Answer<typeof decideSkill>> {
    if (this.sections.isRelearning(repo) && decision === 'forget') return this.forgetServed(repo, params.id);
    const reviewed = this.find(await this.projections.state(detectorEvaluator, repo), repo, params.id);
    const { fact, adopted } = reviewed.skill;
    const { id } = fact;
    checkDecision(report.rowOf(reviewed), decision);
    if (reviewed.shared && !adopted) await this.decisions.record(repo, adoptionOf(fact));
    await this.decisions.record(repo, { type: 'skill-decided', skill: id, decision });
    const state = await this.projections.state(detectorEvaluator, repo);
    const row = this.withDelivery(repo, state)(report.rowOf(this.find(state, repo, id)));
    if (decision === 'forget') return { ...row, status: 'forgotten' };
    return { ...row, notice: noticeOn(row.delivery) };
  }

  private withDelivery(repo: string, { environments, skills }: EvaluatorState): (row: SkillRow) => SkillRow {
    const attested = skills.flatMap(({ byEnvironment }) =>
      byEnvironment.flatMap(({ environment }) => environment || []),
    );
    const deliveries = this.explanations.skillDeliveries(
      [repo],
      [undefined, ...new Set([...environments, ...attested])],
    );
    return (row) => {
      const delivery = deliveries.get(row.id);
      if (row.status === 'active') return { ...row, delivery };
      const isKept = delivery && delivery.served !== 'not' && this.policies.frozenNotice(repo) !== undefined;
      return isKept ? { ...row, delivery: { served: 'partly', reasons: ['A frozen policy still has it.'] } } : row;
    };
  }

  /** While the stream is read again the learner may not know the skill yet, so it is looked up in served policies. */
  private async forgetServed(repo: string, start: string): Promise<Answer<typeof decideSkill>> {
    const waiting = this.sections.of(detectorEvaluator, repo)?.waiting ?? [];
    const known = new Map([...waiting, ...(await this.versions.skillsServedIn(repo))].map((each) => [each.id, each]));
    const { id, text } = findSkill([...known.values()], (each) => each.id, start, repo, `--repo ${repo}`);
    await this.decisions.record(repo, { type: 'skill-decided', skill: id, decision: 'forget' });
    return { id, text, status: 'forgotten', holds: [] };
  }

  private find(state: EvaluatorState, repo: string, start: string): Reviewed {
    const reviewed = reviewWithShared(state, this.organisation.settingsFor(repo).skills, this.shared.today());
    return findSkill(reviewed, ({ skill }) => skill.fact.id, start, repo, `--repo ${repo}`);
  }
}
