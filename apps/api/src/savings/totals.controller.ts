import type { Grant } from '@economizer/contracts/access';
import type { Answer } from '@economizer/contracts/api/route';
import {
  exportOwnTotals,
  exportTotals,
  type Filter,
  type Grouping,
  listOwnTotals,
  listTotals,
} from '@economizer/contracts/api/savings';
import { count } from '@economizer/format/figures';
import { totalsCsv } from '@economizer/ledger/reports/csv';
import { figuresOf, groupOf, inOrder, sumOf } from '@economizer/ledger/reports/totals';
import { Controller, Inject } from '@nestjs/common';
import { Names } from '../access/people/names';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from './books';

/** Of all groupings, only pull requests grow in number for ever. */
const mostRows = 50_000;
const tooMany = `A report lists at most ${count(mostRows)} rows. Choose a shorter period or fewer repositories.`;

type Query = Filter & { by: Grouping };

/** Spend by one grouping: everybody's for a viewer, and their own for anybody. */
@Controller()
export class TotalsController {
  constructor(
    @Inject(Books) private readonly books: Books,
    @Inject(Names) private readonly names: Names,
  ) {}

  @Serves(listTotals)
  totals(@Called() { grant, query }: Call<typeof listTotals>): Promise<Answer<typeof listTotals>> {
    return this.page(grant, query, query.offset, query.limit);
  }

  @Serves(exportTotals)
  csv(@Called() { grant, query }: Call<typeof exportTotals>): Promise<string> {
    return this.csvOf(grant, query);
  }

  @Serves(listOwnTotals)
  async own(@Called() { grant, query }: Call<typeof listOwnTotals>): Promise<Answer<typeof listOwnTotals>> {
    const own = { ...query, actor: grant.actor };
    const all = figuresOf(sumOf(await this.books.totals(grant, own, [])));
    return { actor: grant.actor, all, ...(await this.page(grant, own, query.offset, query.limit)) };
  }

  @Serves(exportOwnTotals)
  ownCsv(@Called() { grant, query }: Call<typeof exportOwnTotals>): Promise<string> {
    return this.csvOf(grant, { ...query, actor: grant.actor });
  }

  private async csvOf(grant: Grant, query: Query): Promise<string> {
    const { by, ...filter } = query;
    const { total, rows } = await this.page(grant, query, 0, mostRows);
    if (total > mostRows) throw new Problem(400, tooMany);
    return totalsCsv(by, rows, filter);
  }

  private async page(grant: Grant, query: Query, offset: number, limit: number): Promise<Answer<typeof listTotals>> {
    const { by } = query;
    const end = offset + limit;
    if (end > mostRows) throw new Problem(400, tooMany);
    const { lines, total = lines.length } =
      by === 'pull-request'
        ? await this.books.pullRequests(grant, query, end)
        : { lines: inOrder(await this.books.totals(grant, query, [by]), by), total: undefined };
    const rows = lines.slice(offset, end).map((line) => groupOf(line, by));
    if (by === 'actor') {
      const names = await this.names.of(rows.flatMap(({ key }) => key ?? []));
      for (const row of rows) row.name = names.get(row.key ?? '');
    }
    return { by, total, rows };
  }
}
