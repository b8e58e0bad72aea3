import type { Grant } from '@economizer/contracts/access';
import { exportRanking, getSavings, type Measured, rankRepositories } from '@economizer/contracts/api/savings';
import type { Answer } from '@economizer/contracts/api/route';
import { pooledControl } from '@economizer/experiments/section';
import { fallbackOf } from '@economizer/experiments/fallback';
import type { RepositorySections } from '@economizer/experiments/decisions';
import { measure } from '@economizer/experiments/reports/measured';
import { rankingCsv } from '@economizer/ledger/reports/csv';
import { caveatsOf, groupOf, inOrder, summarise } from '@economizer/ledger/reports/totals';
import { Organisation } from '@economizer/runtime/organisation';
import { Controller, Inject } from '@nestjs/common';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from './books';

const caveatsShown = 100;

/** Reports over every repository that the caller may see. */
@Controller()
export class SavingsController {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(getSavings)
  async summary(@Called() { grant, query }: Call<typeof getSavings>): Promise<Answer<typeof getSavings>> {
    const sections = this.books.sectionsFor(grant, query.repos);
    const lines = await this.books.totals(grant, query, ['repository', 'check'], 'all');
    const { unpriced, notes } = caveatsOf(lines);
    return {
      ...summarise(lines),
      repositories: new Set(lines.map(({ repository }) => repository)).size,
      unpriced: unpriced.slice(0, caveatsShown),
      notes: notes.slice(0, caveatsShown),
      measured: this.measured(sections, query.repos),
      fallbacks: this.fallbacks(sections),
    };
  }

  @Serves(rankRepositories)
  ranking(@Called() { grant, query }: Call<typeof rankRepositories>): Promise<Answer<typeof rankRepositories>> {
    return this.ranked(grant, query);
  }

  @Serves(exportRanking)
  async csv(@Called() { grant, query }: Call<typeof exportRanking>): Promise<string> {
    return rankingCsv((await this.ranked(grant, { ...query, offset: 0, limit: Infinity })).rows, query);
  }

  private async ranked(
    grant: Grant,
    query: Call<typeof rankRepositories>['query'],
  ): Promise<Answer<typeof rankRepositories>> {
    const lines = inOrder(await this.books.totals(grant, query, ['repository']), 'repository');
    const groups = lines.map((line) => groupOf(line, 'repository'));
    groups.sort((a, b) => b.potential.totalUsd - a.potential.totalUsd);
    const all = new Map(this.books.sectionsFor(grant, query.repos));
    const rows = groups.slice(query.offset, query.offset + query.limit).map(({ key, ...figures }) => {
      const repo = key ?? '';
      const section = all.get(repo);
      const own: RepositorySections = section ? [[repo, section]] : [];
      return { repo, ...figures, measured: this.measured(own, repo), fallback: this.fallbacks(own)[0]?.reason ?? null };
    });
    return { total: groups.length, rows };
  }

  private measured(sections: RepositorySections, repos: string): Measured {
    return measure(
      pooledControl(sections.map(([, section]) => section)),
      this.organisation.settingsFor(repos).ledger,
      Date.now(),
    );
  }

  private fallbacks(sections: RepositorySections): { repo: string; reason: string }[] {
    return sections.flatMap(([repo, section]) => {
      const fallback = fallbackOf(section, this.organisation.settingsFor(repo).ledger);
      return fallback ? { repo, reason: fallback.reason } : [];
    });
  }
}
