import { Controller, Inject, type OnModuleInit } from '@nestjs/common';
import { resolvePolicy } from '@economizer/contracts/api/tools';
import type { Policy } from '@economizer/contracts/policy';
import { type Call, Called, Serves } from '../http/serves';
import { NatsRequests } from '../judges/nats-requests';
import { RelevanceJudge } from './relevance';

@Controller()
export class ResolveController implements OnModuleInit {
  constructor(
    @Inject(RelevanceJudge) private readonly judge: RelevanceJudge,
    @Inject(NatsRequests) private readonly nats: NatsRequests,
  ) {}

  onModuleInit(): Promise<void> {
    return this.nats.serve('relevance', resolvePolicy, (body, { actor }) => this.judge.resolve(body, actor));
  }

  @Serves(resolvePolicy)
  resolve(@Called() { body, grant }: Call<typeof resolvePolicy>): Promise<Policy> {
    return this.judge.resolve(body, grant.actor);
  }
}
