import { Controller, Inject, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { getPolicy, policyHistory, rollBackPolicy, unfreezePolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { eventKeys } from '@economizer/contracts/events';
import type { Policy } from '@economizer/contracts/policy';
import { Learned } from '@economizer/platform/learning/learned';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { learners } from '@economizer/policy/learners';
import { frozenKey } from '@economizer/policy/organisation';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Lookups } from './lookups';
import { Policies } from './policies';
import { Versions } from './versions';

const reasonsPerPage = 100;

@Controller()
export class PolicyController {
  constructor(
    @Inject(Lookups) private readonly lookups: Lookups,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(Versions) private readonly versions: Versions,
    @Inject(Learned) private readonly learned: Learned,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(getPolicy, { unlimited: true, lenient: true })
  lookUp(@Called() { query }: Call<typeof getPolicy>, @Res() reply: FastifyReply): void {
    this.lookups.answer(reply.request.raw, reply.raw, query);
    reply.hijack();
  }

  @Serves(policyHistory)
  async history(@Called() { query }: Call<typeof policyHistory>): Promise<Answer<typeof policyHistory>> {
    const given = await Promise.all(
      learners.map(async (each) =>
        (await this.learned.reasons(each, query.repo)).map((reason) => ({ ...reason, learner: each.name })),
      ),
    );
    const older = given
      .flat()
      .filter(({ seq }) => seq < (query.before ?? Infinity))
      .sort((a, b) => b.seq - a.seq);
    // A page ends between events, since the next is asked for by event number.
    const last = older[reasonsPerPage - 1]?.seq ?? 0;
    const reasons = older.filter(({ seq }) => seq >= last);
    return {
      versions: await this.versions.of(query),
      frozen: this.organisation.state.frozen.get(frozenKey(query))?.version ?? null,
      reasons,
      next: reasons.length < older.length ? last : null,
    };
  }

  @Serves(rollBackPolicy, { selfAudited: true })
  async rollBack(@Called() { body: { version, ...audience }, grant }: Call<typeof rollBackPolicy>): Promise<Policy> {
    const served = (await this.versions.of(audience)).map(({ policy }) => policy);
    const current = this.policies.of(audience).version;
    const matches = version
      ? served.filter((each) => each.version.startsWith(version.toLowerCase()))
      : served.slice(served.findIndex((each) => each.version === current) + 1).slice(0, 1);
    const [policy] = matches;
    const see = 'See `economizer policy history`.';
    if (!policy)
      throw new Problem(
        404,
        `No ${version ? `version ${version}` : 'earlier version'} was served to this agent and mode. ${see}`,
      );
    if (matches.length > 1) throw new Problem(400, `Several versions start with ${version ?? ''}. ${see}`);
    await this.organisation.append(
      { type: 'policy-frozen', ...audience, policy },
      grant.actor,
      eventKeys.frozen(audience.repo),
    );
    return this.policies.of(audience);
  }

  @Serves(unfreezePolicy, { selfAudited: true })
  async unfreeze(@Called() { body, grant }: Call<typeof unfreezePolicy>): Promise<Policy> {
    if (!this.organisation.state.frozen.has(frozenKey(body))) throw new Problem(409, 'This policy is not frozen.');
    await this.organisation.append({ type: 'policy-thawed', ...body }, grant.actor);
    return this.policies.of(body);
  }
}
