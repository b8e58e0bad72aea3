import { Controller, Inject, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { hasRole } from '@economizer/contracts/access';
import { explainPolicy, getPolicy, policyHistory } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Organisation } from '@economizer/runtime/organisation';
import { learners } from '@economizer/policy/learners';
import { sameAgent } from '@economizer/policy/rollback';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from './explanations';
import { Lookups } from './lookups';
import { Versions } from './versions';

const reasonsPerPage = 100;

@Controller()
export class PolicyController {
  constructor(
    @Inject(Lookups) private readonly lookups: Lookups,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(getPolicy, { unlimited: true, lenient: true })
  lookUp(@Called() { query }: Call<typeof getPolicy>, @Res() reply: FastifyReply): void {
    this.lookups.answer(reply.request.raw, reply.raw, query);
    reply.hijack();
  }

  @Serves(explainPolicy)
  explain(@Called() { query, grant }: Call<typeof explainPolicy>): Answer<typeof explainPolicy> {
    const explanation = this.explanations.of(query);
    // An agent may read what its adapter's token is told, and no admin has approved this text.
    if (!hasRole(grant, 'viewer'))
      for (const skill of explanation.withheldSkills) if (skill.cause === 'approval') delete skill.text;
    return explanation;
  }

  @Serves(policyHistory)
  async history(@Called() { query }: Call<typeof policyHistory>): Promise<Answer<typeof policyHistory>> {
    const given = await Promise.all(
      learners.map(async (each) =>
        (await this.projections.reasons(each, query.repo)).map((reason) => ({ ...reason, learner: each.name })),
      ),
    );
    const older = given
      .flat()
      .filter(({ seq }) => seq < (query.before ?? Infinity))
      .sort((a, b) => b.seq - a.seq);
    // A page ends between events, since the next is asked for by event number.
    const last = older[reasonsPerPage - 1]?.seq ?? 0;
    const reasons = older.filter(({ seq }) => seq >= last);
    const rollbacks = this.organisation.state.rollbacks
      .filter((each) => sameAgent(each, query))
      .map(({ environment, workload, policy }) => ({ environment, workload, version: policy.version }));
    return {
      versions: await this.versions.of(query),
      frozen: rollbacks.at(-1)?.version ?? null,
      rollbacks,
      reasons,
      next: reasons.length < older.length ? last : null,
    };
  }
}
