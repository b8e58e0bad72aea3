import { setImmediate } from 'node:timers/promises';
import { Controller, Inject } from '@nestjs/common';
import { type Grant, hasRole } from '@economizer/contracts/access';
import {
  exportAllTasks,
  exportConversations,
  listAllTasks,
  listConversations,
  type Listed,
  type ListQuery,
  mostListed,
} from '@economizer/contracts/api/conversations';
import type { Answer } from '@economizer/contracts/api/route';
import { count } from '@economizer/format/figures';
import { listCsv } from '@economizer/ledger/lists/csv';
import { foldIndex, type Index, indexPage, type List } from '@economizer/ledger/lists/pages';
import { type Candidate, Ranking, type Row, type Unit } from '@economizer/ledger/lists/ranking';
import { overlapOf } from '@economizer/ledger/reports/filter';
import type { LedgerSection } from '@economizer/ledger/state';
import { Organisation } from '@economizer/runtime/organisation';
import { Names } from '../access/people/names';
import { checkActors, maySeeActor } from '../access/people/visibility';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { checkedPeriod } from '../savings/period';
import { LedgerPages } from './ledger-pages';

const pagesAtOnce = 64;
const tooMany = `A list has at most ${count(mostListed)} rows. Choose a shorter period or fewer repositories.`;

/** A token that is no viewer's gets only its own, whatever it asks for. */
function permitted(grant: Grant, organisation: Organisation, query: ListQuery): ListQuery {
  const isOwn = query.mine === true || !hasRole(grant, 'viewer');
  checkActors(grant, organisation, query.actor);
  if (isOwn && (query.actor ?? grant.actor) !== grant.actor)
    throw new Problem(400, 'Give `mine` or `actor`, not both.');
  return isOwn ? { ...query, actor: grant.actor } : query;
}

/** Conversations and tasks across repositories. A viewer sees every row, but not always whose it is. */
@Controller()
export class ListsController {
  constructor(
    @Inject(LedgerPages) private readonly pages: LedgerPages,
    @Inject(Names) private readonly names: Names,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listConversations)
  conversations(@Called() call: Call<typeof listConversations>): Promise<Answer<typeof listConversations>> {
    return this.page('conversation', call);
  }

  @Serves(listAllTasks)
  tasks(@Called() call: Call<typeof listAllTasks>): Promise<Answer<typeof listAllTasks>> {
    return this.page('task', call);
  }

  @Serves(exportConversations)
  conversationsCsv(@Called() call: Call<typeof exportConversations>): Promise<string> {
    return this.csv('conversation', call);
  }

  @Serves(exportAllTasks)
  tasksCsv(@Called() call: Call<typeof exportAllTasks>): Promise<string> {
    return this.csv('task', call);
  }

  private async page(unit: Unit, { grant, query }: Call<typeof listConversations>) {
    const end = query.offset + query.limit;
    if (end > mostListed) throw new Problem(400, tooMany);
    const rows = await this.first(end + 1, unit, grant, permitted(grant, this.organisation, query));
    return { rows: await this.shownTo(grant, rows.slice(query.offset, end)), hasMore: rows.length > end };
  }

  private async csv(unit: Unit, { grant, query }: Call<typeof exportConversations>): Promise<string> {
    const filter = permitted(grant, this.organisation, query);
    const rows = await this.first(query.limit ?? mostListed + 1, unit, grant, filter);
    if (rows.length > mostListed) throw new Problem(400, tooMany);
    return listCsv(await this.shownTo(grant, rows), filter);
  }

  private async first(size: number, unit: Unit, grant: Grant, query: ListQuery): Promise<Row[]> {
    const period = checkedPeriod(query);
    const ranking = new Ranking(unit, query, period, size);
    const indexesIn = ({ stamps, lists }: LedgerSection): string[] =>
      (ranking.needs(lists) ? Object.keys(stamps) : [])
        .filter((month) => overlapOf(month, period) !== 'none')
        .map(indexPage);
    for await (const some of this.pages.across(grant, query.repos, indexesIn, ({ lists }) =>
      ranking.boundOf(lists.bounds),
    )) {
      const candidates = some.flatMap(({ repo, pages }) =>
        ranking.candidatesIn(
          repo,
          pages.reduce<Index>((all, { index = {} }) => foldIndex(all, index), {}),
        ),
      );
      await this.readInto(ranking, candidates);
    }
    return ranking.rows();
  }

  /** The most promising first, until no other can change the ranking. */
  private async readInto(ranking: Ranking, candidates: Candidate[]): Promise<void> {
    candidates.sort((a, b) => b.bound - a.bound);
    for (let first = 0; ; first += pagesAtOnce) {
      const next = candidates.slice(first, first + pagesAtOnce).filter((each) => ranking.canUse(each));
      if (next.length === 0) return;
      const read = async ({ repo, page }: Candidate): Promise<void> =>
        ranking.add(repo, ((await this.pages.read(repo, page))?.list ?? {}) as List);
      await Promise.all(next.map(read));
      // Leaves room for policy lookups.
      await setImmediate();
    }
  }

  private async shownTo(grant: Grant, rows: Row[]): Promise<Listed[]> {
    const isShown = (actor: string): boolean => maySeeActor(grant, this.organisation, actor);
    const actors = rows.map(({ actor }) => actor).filter(isShown);
    const names = await this.names.of(actors);
    return rows.map(({ actor, ...row }) => (isShown(actor) ? { ...row, actor, name: names.get(actor) } : row));
  }
}
