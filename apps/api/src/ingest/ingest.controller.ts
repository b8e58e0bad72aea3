import { Controller, Inject } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { learningProgress, reportOutcome, sendEvents, whoAmI } from '@economizer/contracts/api/ingest';
import type { Answer } from '@economizer/contracts/api/route';
import { type OutcomeReply, type OutcomeRequest, outcomeSubject } from '@economizer/contracts/internal';
import { matchesAny, overlapping } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus, TraceQueue } from '@economizer/platform/ports';
import { Metrics } from '@economizer/platform/service/metrics';
import { version } from 'economizer/package.json';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Priors } from '../policy/priors';
import { Sections } from '../policy/sections';
import { receiptMs, unconfirmed } from './unconfirmed';
import { AdmissionControl } from './admission-control';

const refusals = { invalid: 400, forbidden: 403, 'too-large': 413 };

@Controller()
export class IngestController {
  private readonly room: AdmissionControl;

  constructor(
    @Inject(TraceQueue) private readonly queue: TraceQueue,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Metrics) metrics: Metrics,
  ) {
    this.room = new AdmissionControl(metrics);
  }

  @Serves(sendEvents, { raw: true })
  async events(
    @Called() { body = Buffer.of(), grant }: { body?: Buffer; grant: Grant },
  ): Promise<Answer<typeof sendEvents>> {
    const receipt = await this.room.hold(grant.actor, body, () =>
      this.queue.submit(body, grant, receiptMs).catch(unconfirmed),
    );
    if (receipt.status === 'busy')
      throw new Problem(429, 'Too many batches are waiting. Send this one again in a second.');
    if (receipt.status === 'refused') throw new Problem(refusals[receipt.cause], receipt.detail);
    return receipt;
  }

  @Serves(reportOutcome)
  async outcome(@Called() { params, body, grant }: Call<typeof reportOutcome>): Promise<Answer<typeof reportOutcome>> {
    const outcome: OutcomeRequest = { task: params.id, success: body.success, grant };
    const status = await this.bus.request<OutcomeReply>(outcomeSubject, outcome, receiptMs).catch(unconfirmed);
    if (status === 'forbidden')
      throw new Problem(
        403,
        "This token does not cover the task's repository, or is a pull request's and the task a trusted actor's.",
      );
    return { status };
  }

  @Serves(whoAmI)
  me(@Called() { grant }: Call<typeof whoAmI>): Answer<typeof whoAmI> {
    const { capture, aliases } = this.organisation.state;
    const captured = [...aliases].flatMap(([alias, to]) =>
      matchesAny(capture, to) && this.organisation.admits(grant, alias) ? alias : [],
    );
    return { grant, capture: [...overlapping(capture, grant.repos), ...captured], version };
  }

  @Serves(learningProgress)
  async progress(@Called() { query }: Call<typeof learningProgress>): Promise<Answer<typeof learningProgress>> {
    const learned = await this.sections.learned(query.repo, query.until);
    this.priors.refreshIfQuick();
    return { learned };
  }
}
