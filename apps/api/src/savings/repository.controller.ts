import type { Answer } from '@economizer/contracts/api/route';
import { getRepositorySavings, getTaskCost, liftFallback } from '@economizer/contracts/api/savings';
import { callsPage } from '@economizer/ledger/books/page';
import { ledger } from '@economizer/ledger/learner';
import { repositorySavings } from '@economizer/ledger/reports/repository';
import { taskCost } from '@economizer/ledger/reports/task';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { Organisation } from '@economizer/runtime/organisation';
import { Controller, Inject } from '@nestjs/common';
import { Decisions } from '../admin/decisions';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Sections } from '../policy/sections';
import { Tasks } from '../tasks/tasks';
import { Books } from './books';

/** The savings of one repository, and the cost of one task. */
@Controller()
export class RepositoryController {
  constructor(
    @Inject(Sections) private readonly sections: Sections,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(Decisions) private readonly decisions: Decisions,
    @Inject(Books) private readonly books: Books,
    @Inject(Tasks) private readonly tasks: Tasks,
  ) {}

  @Serves(getRepositorySavings)
  async repository(
    @Called() { query: { repo } }: Call<typeof getRepositorySavings>,
  ): Promise<Answer<typeof getRepositorySavings>> {
    const state = await this.projections.state(ledger, repo);
    return { repo, ...repositorySavings(state, this.organisation.settingsFor(repo).ledger, Date.now()) };
  }

  @Serves(getTaskCost)
  async task(@Called() { grant, params: { id } }: Call<typeof getTaskCost>): Promise<Answer<typeof getTaskCost>> {
    const { repo, task } = await this.tasks.detail(id, grant);
    const page = await this.projections.page(ledger, repo, callsPage(id));
    return taskCost(task, page?.calls ?? [], this.books.pricesFor(repo));
  }

  @Serves(liftFallback)
  async lift(@Called() { body: { repo } }: Call<typeof liftFallback>): Promise<Answer<typeof liftFallback>> {
    if (!this.sections.of(ledger, repo)?.fallback) {
      throw new Problem(409, `${repo} has not fallen back. \`economizer savings\` names the repositories that have.`);
    }
    return { repo, head: await this.decisions.record(repo, { type: 'fallback-lifted' }) };
  }
}
