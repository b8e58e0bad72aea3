import { Controller, Inject } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { learningProgress, reportOutcome, sendEvents, whoAmI } from '@economizer/contracts/api/ingest';
import type { Answer } from '@economizer/contracts/api/route';
import { type OutcomeReply, type OutcomeRequest, outcomeSubject } from '@economizer/contracts/internal';
import { matchesAny, overlapping } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { Bus, EventStore } from '@economizer/platform/ports';
import { version } from 'economizer/package.json';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Priors } from '../policy/priors';
import { Sections } from '../policy/sections';
import { receiptMs, unconfirmed } from './unconfirmed';
import { Batches } from './batches';

@Controller()
export class IngestController {
  constructor(
    @Inject(Batches) private readonly batches: Batches,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(EventStore) private readonly store: EventStore,
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Priors) private readonly priors: Priors,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(sendEvents, { raw: true })
  events(@Called() { body = Buffer.of(), grant }: { body?: Buffer; grant: Grant }): Promise<Answer<typeof sendEvents>> {
    return this.batches.submit(body, grant);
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
    const [stored] = query.event ? await this.store.read(query.repo, query.event - 1, 1) : [];
    return { learned, storedAt: stored?.event.type === 'erased' ? undefined : stored?.at };
  }
}
