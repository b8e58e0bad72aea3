import { getPlan } from '@economizer/contracts/api/plan';
import type { Answer } from '@economizer/contracts/api/route';
import { modeSchema } from '@economizer/contracts/names';
import { trialsServedIn } from '@economizer/experiments/trials/variant';
import { dayOf } from '@economizer/format/day';
import { planOf } from '@economizer/ledger/plan/plan';
import { grouped } from '@economizer/ledger/reports/totals';
import type { LedgerSection } from '@economizer/ledger/state';
import { allLevers } from '@economizer/levers/catalog';
import { settingOf } from '@economizer/policy/settings';
import { Organisation } from '@economizer/runtime/organisation';
import { Controller, Inject } from '@nestjs/common';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from './books';

const repositoriesShown = 20;

@Controller()
export class PlanController {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(getPlan)
  async plan(@Called() { grant, query }: Call<typeof getPlan>): Promise<Answer<typeof getPlan>> {
    const lines = await this.books.linesFor(grant, query);
    const decided = new Map(
      this.books.sectionsFor(grant, query.repos).map(([repo, section]) => [repo, this.decidedIn(repo, section)]),
    );
    const scope = {
      repos: query.repos,
      today: dayOf(Date.now()),
      isDecided: (lever: string, repo: string) => decided.get(repo)?.has(lever) ?? false,
    };
    const repositories = [...grouped(lines, 'repository')].flatMap(([repo, own]) => {
      const { lean, steps } = planOf(own, scope);
      if (repo === null || !lean) return [];
      const { usd, pessimisticUsd, share, monthlyUsd } = lean;
      return { repo, usd, pessimisticUsd, share, monthlyUsd, levers: steps.map(({ lever }) => lever) };
    });
    return {
      ...planOf(lines, scope),
      repositories: repositories.sort((a, b) => b.usd - a.usd).slice(0, repositoriesShown),
    };
  }

  /** The levers that are on, that an admin has turned off, or that a trial decides. */
  private decidedIn(repo: string, { rulings }: LedgerSection): Set<string> {
    const { organisation } = this;
    const trials = trialsServedIn(repo, organisation.state.trials, rulings, organisation.settingsFor(repo).ledger);
    const byMode = modeSchema.options.map((mode) => organisation.settingsFor(repo, mode));
    const isSet = (lever: string): boolean =>
      byMode.every((settings) => settings.levers[lever] === 'off' || settingOf(settings, `levers.${lever}`) === 'on');
    return new Set(allLevers.map(({ name }) => name).filter((lever) => trials.has(lever) || isSet(lever)));
  }
}
