import { Controller, Inject, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { hasRole } from '@economizer/contracts/access';
import { explainPolicy, getPolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from './explanations';
import { Lookups } from './lookups';

@Controller()
export class PolicyController {
  constructor(
    @Inject(Lookups) private readonly lookups: Lookups,
    @Inject(Explanations) private readonly explanations: Explanations,
  ) {}

  @Serves(getPolicy, { unlimited: true, lenient: true })
  lookUp(@Called() { query, grant }: Call<typeof getPolicy>, @Res() reply: FastifyReply): void {
    this.lookups.answer(reply.request.raw, reply.raw, grant, query);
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
}
