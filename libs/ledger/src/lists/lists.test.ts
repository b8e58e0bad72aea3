import type { ListQuery } from '@economizer/contracts/api/conversations';
import { dayMs, dayOf } from '@economizer/format/day';
import { costOfAll } from '@economizer/pricing/prices';
import { Repository } from '../../../../test/ledger/repository';
import { corrected, costing, june, request, task } from '../../../../test/ledger/tasks';
import { ledger } from '../learner';
import { periodOf } from '../reports/filter';
import { foldIndex, type Index, type List } from './pages';
import { Ranking, type Unit } from './ranking';

/** Reads as the api does, a page at a time, and counts the pages. */
function list({ memory, repo }: Repository, unit: Unit, filter: Partial<ListQuery> = {}, size = 10) {
  const query: ListQuery = { repos: '*', sort: 'cost', ...filter };
  const ranking = new Ranking(unit, query, periodOf(query, '2027-01-01'), size);
  const index = [...memory.pages(ledger, 'index-').values()].reduce<Index>(
    (all, page) => foldIndex(all, page.index!),
    {},
  );
  const pages = memory.pages(ledger, 'list-');
  let read = 0;
  for (const candidate of ranking.candidatesIn(repo, index).sort((a, b) => b.bound - a.bound)) {
    if (!ranking.canUse(candidate)) break;
    ranking.add(repo, pages.get(candidate.page)!.list as List);
    read++;
  }
  return { rows: ranking.rows(), read, pages: pages.size };
}

describe('a sorted list', () => {
  // 300 conversations of two tasks, which are often in different months. Many costs are equal.
  const tasks = Array.from({ length: 600 }, (_, at) => {
    const header = { conversation: `c${at % 300}`, prompt: Math.floor(at / 300), startedAt: june + at * 0.1 * dayMs };
    return task([costing(((at * 7_919) % 101) / 100 + 0.01)], header, { id: `actor-${at % 20}`, trusted: true });
  });
  const repository = new Repository().close(tasks);

  it.each([
    {},
    { month: '2026-07' },
    { from: '2026-06-20', to: '2026-07-22' },
    { actor: 'actor-3' },
  ] as Partial<ListQuery>[])('has the same first rows as a sum over every task, with %j', (filter) => {
    const { from = '', to = '9' } = periodOf(filter, '2027-01-01') ?? {};
    const chosen = tasks.filter(
      ({ startedAt, actor }) =>
        dayOf(startedAt!) >= from && dayOf(startedAt!) <= to && actor.id === (filter.actor ?? actor.id),
    );
    for (const unit of ['task', 'conversation'] as const) {
      const sums = new Map<string, [id: string, cents: number]>();
      for (const each of chosen) {
        const key = unit === 'task' ? each.id : each.conversation;
        const [id, cents] = sums.get(key) ?? [each.id, 0];
        sums.set(key, [id, cents + Math.round(100 * costOfAll(each.turns)!)]);
      }
      const expected = [...sums.values()].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, 10);
      const { rows } = list(repository, unit, filter);
      expect(rows.map(({ id, costUsd }) => [id, Math.round(100 * costUsd!)])).toEqual(expected);
    }
  });

  it('passes over a repository that has nothing of the period, or cannot beat the rows that it has', () => {
    const ranking = (filter: Partial<ListQuery>) =>
      new Ranking('task', { repos: '*', sort: 'cost', ...filter }, periodOf(filter, '2027-01-01'), 1);
    const { lists } = repository.section;
    const months = ['2026-05', '2026-06', '2026-08', '2026-09'];
    expect(months.map((month) => ranking({ month }).needs(lists))).toEqual([false, true, true, false]);

    const [dearer] = new Repository()
      .close([task([costing(5)])])
      .memory.pages(ledger, 'list-')
      .values();
    const filled = ranking({});
    filled.add('other', dearer.list as List);
    expect(filled.needs(lists)).toBe(false);
  });

  it('reads only the pages that can change it', () => {
    const { rows, read, pages } = list(repository, 'task', { sort: 'time' }, 2);
    expect(rows.map(({ id }) => id)).toEqual([tasks[599].id, tasks[598].id]);
    expect(read).toBeLessThan(pages / 2);
  });
});

describe('a listed conversation', () => {
  it('follows a correction, and is not free where it has no price', () => {
    const wrong = task([costing(9)]);
    const repository = new Repository().close([wrong, task([request({ output: 5 }, { model: 'in-house' })])]);
    repository.add(corrected(wrong, { turns: task([costing(1)]).turns }));
    expect(list(repository, 'conversation').rows).toMatchObject([
      { costUsd: 1, tasks: 1 },
      { costUsd: null, unpricedRequests: 1 },
    ]);
  });

  it('is listed from telemetry alone, and once where a trace has replaced that', () => {
    const title = { ...costing(0.25), subagent: 'title' };
    const exported = task([costing(2), title], { conversation: 'both', source: 'telemetry' });
    const repository = new Repository().close([exported]);
    expect(list(repository, 'conversation').rows).toMatchObject([{ source: 'telemetry', costUsd: 2.25 }]);

    const traced = task([costing(2)], { conversation: 'both', mode: 'interactive' });
    repository.close([traced]).add(corrected(exported, { turns: exported.turns.slice(1), turnCount: 0 }));
    expect(list(repository, 'conversation').rows).toMatchObject([
      { id: traced.id, source: 'live', mode: 'interactive', tasks: 1, costUsd: 2.25 },
    ]);
    expect(list(repository, 'task').rows).toMatchObject([{ id: traced.id, costUsd: 2 }]);
  });
});
