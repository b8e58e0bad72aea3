import type { Grant } from '@economizer/contracts/access';
import { getPlan, type Plan } from '@economizer/contracts/api/plan';
import type { Answer } from '@economizer/contracts/api/route';
import type { Filter } from '@economizer/contracts/api/savings';
import { modeSchema } from '@economizer/contracts/names';
import type { Settings } from '@economizer/contracts/settings';
import { trialsServedIn } from '@economizer/experiments/trials/variant';
import { dayOf } from '@economizer/format/day';
import { lastMonthOf, leanUsdOf, planOf, type PlanScope } from '@economizer/ledger/plan/plan';
import type { Period } from '@economizer/ledger/reports/filter';
import type { Key, Line } from '@economizer/ledger/reports/lines';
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
    const today = dayOf(Date.now());
    const by = ['repository', 'agent'] as const;
    const lines = await this.books.totals(grant, query, by, 'all');
    const period = await this.lastMonth(grant, query, today);
    const recent = period ? await this.books.totals(grant, { ...query, ...period }, by, 'all') : [];
    const decided = this.decided(grant, query.repos);
    const scope: PlanScope = { repos: query.repos, today, isDecided: (lever, repo) => !!decided.get(repo)?.has(lever) };
    const plan = (whole: Line[], last: Line[]): Plan =>
      planOf(whole, period ? { ...scope, lastMonth: { ...period, lines: last } } : scope);

    const byRepository = new Map<Key, Line[]>();
    for (const line of lines)
      if (!byRepository.get(line.repository)?.push(line)) byRepository.set(line.repository, [line]);
    const ranked = Array.from(byRepository, ([repo, own]) => ({ repo, own, usd: leanUsdOf(own, scope) }));
    const repositories = ranked
      .sort((a, b) => b.usd - a.usd)
      .slice(0, repositoriesShown)
      .flatMap(({ repo, own }) => {
        const { lean, steps } = plan(
          own,
          recent.filter(({ repository }) => repository === repo),
        );
        if (repo === null || !lean) return [];
        const { usd, pessimisticUsd, share, monthlyUsd } = lean;
        return { repo, usd, pessimisticUsd, share, monthlyUsd, levers: steps.map(({ lever }) => lever) };
      });
    return { ...plan(lines, recent), repositories };
  }

  /** Reads only the days of the newest month that has any. */
  private async lastMonth(grant: Grant, filter: Filter, today: string): Promise<Period | null> {
    const months = new Set(
      this.books.sectionsFor(grant, filter.repos).flatMap(([, { stamps }]) => Object.keys(stamps)),
    );
    for (const month of [...months]
      .filter((each) => each < today)
      .sort()
      .reverse()) {
      const period = lastMonthOf(await this.books.totals(grant, { ...filter, month }, ['day']), today);
      if (period) return period;
    }
    return null;
  }

  /** By repository: the levers that are on, that an admin has turned off, or that a trial decides. */
  private decided(grant: Grant, pattern: string): Map<Key, Set<string>> {
    const { organisation } = this;
    return new Map(
      this.books.sectionsFor(grant, pattern).map(([repo, { rulings }]) => {
        const trials = trialsServedIn(repo, organisation.state.trials, rulings, organisation.settingsFor(repo).ledger);
        const set = modeSchema.options
          .map((mode) => leversSetIn(organisation.settingsFor(repo, mode)))
          .reduce((inAll, inOne) => inAll.filter((lever) => inOne.includes(lever)));
        return [repo, new Set([...set, ...trials.keys()])];
      }),
    );
  }
}

/** Thousands of repositories share a few objects of settings. */
const setLevers = new WeakMap<Settings, string[]>();

function leversSetIn(settings: Settings): string[] {
  const isSet = (lever: string): boolean =>
    settings.levers[lever] === 'off' || settingOf(settings, `levers.${lever}`) === 'on';
  const levers = setLevers.get(settings) ?? allLevers.map(({ name }) => name).filter(isSet);
  setLevers.set(settings, levers);
  return levers;
}
