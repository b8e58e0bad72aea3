import type { Answer } from '@economizer/contracts/api/route';
import { getRepositorySavings, getTaskCost, liftFallback } from '@economizer/contracts/api/savings';
import { eventKeys } from '@economizer/contracts/events';
import { matchesAny } from '@economizer/contracts/repository';
import { callsPage } from '@economizer/ledger/books/page';
import { ledger } from '@economizer/ledger/learner';
import { repositorySavings } from '@economizer/ledger/reports/repository';
import { taskCost } from '@economizer/ledger/reports/task';
import { Learned } from '@economizer/platform/learning/learned';
import { Organisation } from '@economizer/platform/organisation/organisation';
import { EventStore } from '@economizer/platform/ports';
import { Streams } from '@economizer/platform/streams/streams';
import { Controller, Inject } from '@nestjs/common';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Sections } from '../policy/sections';

/** The savings of one repository, and the cost of one task. */
@Controller()
export class RepositoryController {
  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(Learned) private readonly learned: Learned,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Streams) private readonly streams: Streams,
    @Inject(EventStore) private readonly events: EventStore,
  ) {}

  @Serves(getRepositorySavings)
  async repository(
    @Called() { query: { repo } }: Call<typeof getRepositorySavings>,
  ): Promise<Answer<typeof getRepositorySavings>> {
    const state = (await this.learned.state(ledger, repo)) ?? ledger.initial();
    return { repo, ...repositorySavings(state, this.organisation.settingsFor(repo).ledger) };
  }

  @Serves(getTaskCost)
  async task(@Called() { grant, params: { id } }: Call<typeof getTaskCost>): Promise<Answer<typeof getTaskCost>> {
    const [found] = (await this.events.latest([eventKeys.task(id)])).values();
    if (!found || !('digest' in found.event) || !matchesAny(grant.repos, found.stream)) {
      throw new Problem(404, `No finished task has the id ${id} in your repositories.`);
    }
    const page = await this.learned.page(ledger, found.stream, callsPage(id));
    return taskCost(found.event.digest, page?.calls ?? [], this.organisation.settingsFor(found.stream).ledger);
  }

  @Serves(liftFallback)
  async lift(@Called() { grant, body: { repo } }: Call<typeof liftFallback>): Promise<Answer<typeof liftFallback>> {
    if (!this.sections.of(ledger, repo)?.fallback) {
      throw new Problem(409, `${repo} has not fallen back. \`economizer savings\` names the repositories that have.`);
    }
    const head = await this.streams.append(repo, [{ event: { type: 'fallback-lifted' } }]);
    await this.sections.learned(repo, head);
    return { repo, head };
  }
}
