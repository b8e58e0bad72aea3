import { Inject, Injectable } from '@nestjs/common';
import type { z } from 'zod';
import type { Grant } from '@economizer/contracts/access';
import type { ProblemDetails } from '@economizer/contracts/api/route';
import { describeFaults } from '@economizer/format/faults';
import { subjects } from '@economizer/contracts/subjects';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus } from '@economizer/platform/ports';
import { RateLimit } from '../access/rate-limit';
import { Problem } from '../http/problem';

/** Serves a judge's route over NATS too, with the same checks. The NATS server vouches for the subject's actor. */
@Injectable()
export class NatsRequests {
  constructor(
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(RateLimit) private readonly rateLimit: RateLimit,
  ) {}

  async serve<Body extends { repo: string }>(
    judge: Parameters<typeof subjects.judge>[0],
    route: { body: z.ZodType<Body> },
    answer: (body: Body, grant: Grant) => Promise<unknown>,
  ): Promise<void> {
    const handle = async (message: unknown, subject: string): Promise<unknown> => {
      const actor = subject.slice(subject.lastIndexOf('.') + 1);
      if (!this.organisation.grantOf(actor)) await this.organisation.catchUp();
      const grant = this.organisation.grantOf(actor);
      if (!grant) throw new Problem(401, 'This actor has no valid adapter token.');
      this.rateLimit.take(actor);
      const body = route.body.safeParse(message);
      if (!body.success) throw new Problem(400, describeFaults(body.error, 'body'));
      if (!this.organisation.admits(grant, body.data.repo))
        throw new Problem(403, `This token does not cover ${body.data.repo}.`);
      return answer({ ...body.data, repo: this.organisation.keyOf(body.data.repo) }, grant);
    };
    await this.bus.subscribe(
      subjects.judge(judge, '*'),
      (message, subject) => handle(message, subject).catch(refusal),
      'api',
    );
  }
}

function refusal(error: unknown): Pick<ProblemDetails, 'status' | 'detail'> {
  if (error instanceof Problem) return { status: error.status, detail: error.message };
  throw error;
}
