import { adminGrant } from '@economizer/contracts/access';
import type { Filter, Grouping } from '@economizer/contracts/api/savings';
import { dayMs, dayOf } from '@economizer/format/day';
import { ledger } from '@economizer/ledger/learner';
import type { Line } from '@economizer/ledger/reports/lines';
import { matchesPattern } from '@economizer/contracts/repository';
import { Organisation } from '@economizer/runtime/organisation';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { pageCollection, pageKey } from '@economizer/runtime/projections/storage';
import { useFrames } from '../../../../test/harness/frame';
import { until } from '../../../../test/harness/until';
import { Repository } from '../../../../test/ledger/repository';
import { costing, task } from '../../../../test/ledger/tasks';
import { shardsOf } from './blocks';
import { Books } from './books';
import { Summaries } from './summaries';

const frame = useFrames();
const daysAgo = (days: number) => Date.now() - days * dayMs;
const spent = (usd: number, startedAt: number | undefined, actor = 'ci', more = {}) =>
  task([costing(usd)], { startedAt, ...more }, { id: actor, trusted: true, team: actor === 'ci' ? 'Web' : 'web' });

/** Real stores, filled by ledgers that run in memory. */
function organisationOf() {
  const { platform, streams, background, log } = frame();
  const { documents } = platform;
  const organisation = new Organisation(platform.events, streams, platform.bus, background, platform.documents);
  organisation.loaded = true;
  const published = new Map<string, { repository: Repository; section: object; generation: string }>();
  const sections: any = {
    loaded: true,
    repos: () => [...published.keys()],
    of: (_: unknown, repo: string) => published.get(repo)?.section,
    generationOf: (_: unknown, repo: string) => published.get(repo)?.generation,
  };
  const projections = new ProjectionReader(documents, platform.bus);
  const replica = () =>
    new Books(sections, new Summaries(documents, projections, background, log), organisation, background);

  async function write(repository: Repository, generation = 'first') {
    const pages = Array.from(repository.memory.pages(ledger), ([name, content]) =>
      documents.update(pageCollection('ledger'), pageKey(repository.repo, generation, name), () => ({ content })),
    );
    await Promise.all(pages);
    return () => published.set(repository.repo, { repository, section: repository.section, generation });
  }
  const publish = async (repository: Repository, generation?: string) => (await write(repository, generation))();
  const total = async (books = replica()) => (await books.totals(adminGrant, { repos: '*' }, []))[0]?.amounts.total;
  return { documents, organisation, replica, write, publish, total, monthsRead: jest.spyOn(projections, 'pages') };
}

it('gives what the lines add up to, by every grouping and filter, from pages and from stored summaries alike', async () => {
  const { replica, publish, monthsRead } = organisationOf();
  const many = Array.from({ length: 500 }, (_, index) => `github.com/${index % 2 ? 'a' : 'b'}/r${index}`);
  const names = [...shardsOf(many).values()].flatMap((shard) => shard.slice(0, 4)).slice(0, 24);
  expect(shardsOf(names).size).toBeGreaterThan(3);
  const repositories = names.map((repo, index) =>
    new Repository({}, [], repo).close([
      spent(1, daysAgo(0), `p${index % 3}`),
      spent(2, daysAgo(index), 'ci', { workload: 'lint' }),
      spent(4, daysAgo(70 - index), `p${index % 2}`, { agent: 'codex' }),
      spent(8, index % 2 ? undefined : daysAgo(-400)),
    ]),
  );
  await Promise.all(repositories.map((each) => publish(each)));
  const lines = repositories.flatMap((each) => each.lines);
  const sums = (some: Line[], by: Grouping) =>
    some.reduce<Record<string, number>>((all, { [by]: key, amounts }) => {
      const name = String(key).toLowerCase();
      return { ...all, [name]: (all[name] ?? 0) + (amounts.total ?? 0) };
    }, {});
  const [from, to] = [dayOf(daysAgo(55)), dayOf(daysAgo(5))];
  const filters: [Partial<Filter>, (line: Line) => unknown][] = [
    [{}, () => true],
    [{ repos: '*/a/*' }, ({ repository }) => matchesPattern('*/a/*', repository!)],
    [{ from, to }, ({ day }) => day && day >= from && day <= to],
    [{ month: from.slice(0, 7) }, ({ month }) => month === from.slice(0, 7)],
    [{ actor: 'p1', agent: 'codex' }, ({ actor, agent }) => actor === 'p1' && agent === 'codex'],
    [{ model: 'claude-opus-4.8', to }, ({ day }) => day && day <= to],
    [{ workload: 'LINT', team: 'WEB', from: to }, ({ workload, day }) => workload && day! >= to],
  ];

  for (const books of [replica(), replica()]) {
    monthsRead.mockClear();
    for (const [filter, matches] of filters) {
      for (const by of ['repository', 'team', 'actor', 'workload', 'agent', 'model', 'day', 'month'] as const) {
        const found = await books.totals(adminGrant, { repos: '*', ...filter }, [by]);
        expect([filter, by, sums(found, by)]).toEqual([filter, by, sums(lines.filter(matches), by)]);
        expect(found).toHaveLength(Object.keys(sums(found, by)).length);
      }
    }
  }
  expect(monthsRead).not.toHaveBeenCalled();
});

it('reads only the months that a report asks for, and no more of them at once as history grows', async () => {
  const { replica, publish, total } = organisationOf();
  const { read } = Summaries.prototype;
  const open = { now: 0, most: 0 };
  const reads = jest.spyOn(Summaries.prototype, 'read').mockImplementation(function (this: Summaries, ...args) {
    open.most = Math.max(open.most, ++open.now);
    return read.apply(this, args).finally(() => open.now--);
  });
  const shop = new Repository();
  const mostAtOnce = [];
  for (const year of [2020, 2021]) {
    await publish(shop.close(Array.from({ length: 12 }, (_, month) => spent(1, Date.UTC(year, month, 15)))));
    expect(await total()).toBe(12 * (year - 2019));
    mostAtOnce.push(open.most);
  }
  expect(mostAtOnce[1]).toBe(mostAtOnce[0]);

  reads.mockClear();
  for (const month of ['2019-05', '2020-05']) await replica().totals(adminGrant, { repos: '*', month }, []);
  expect(reads.mock.calls.map(([block]) => block.month)).toEqual(['2020-05']);
  reads.mockRestore();
});

it("adds today's tasks to a summary, and makes it again for a late task, a new price or a rebuild", async () => {
  const { organisation, replica, publish, total, monthsRead } = organisationOf();
  const books = replica();
  const shop = new Repository().close([spent(1, daysAgo(40)), spent(2, daysAgo(0))]);
  await publish(shop);
  expect(await total(books)).toBe(3);

  monthsRead.mockClear();
  await publish(shop.close([spent(4, daysAgo(0)), spent(8, daysAgo(0), 'other')]));
  expect(await total(books)).toBe(15);
  expect(monthsRead).not.toHaveBeenCalled();

  await publish(shop.close([spent(16, daysAgo(40))]));
  expect(await total(books)).toBe(31);
  const value = [{ model: '*', from: '1970-01-01', discount: 0.5 }];
  await organisation.append({ type: 'setting-changed', repos: '*', name: 'ledger.prices', value });
  expect(await total(books)).toBe(15.5);
  await publish(new Repository().close([spent(2, daysAgo(40)), spent(4, daysAgo(0))]), 'second');
  expect(await total(books)).toBe(3);
});

it('counts a page once that is read before its section is published, or that later days push out of the section', async () => {
  const { write, publish, total } = organisationOf();
  const shop = new Repository().close([spent(1, daysAgo(0))]);
  await publish(shop);
  const announce = await write(shop.close([spent(2, daysAgo(0), 'other')]));
  await total();
  announce();
  expect(await total()).toBe(3);

  await publish(shop.close([-1, -2, -3].map((days) => spent(4, daysAgo(days)))).close([spent(16, daysAgo(0))]));
  expect(await total()).toBe(31);
});

it('summarises before any report asks, and keeps nothing of an erased repository', async () => {
  const { documents, replica, publish } = organisationOf();
  const stored = async () => JSON.stringify(await documents.list('book-summary-tables'));
  await publish(new Repository().close([spent(1, daysAgo(40), 'leaver')]));
  replica().onApplicationBootstrap();
  await until('it is summarised', async () => (await stored()).includes('leaver'));

  await publish(new Repository(), 'second');
  await until('it is gone', async () => (await stored()) === '[]');
});

it("lists the dearest pull requests of all, and a person's in a month in which they only merged", async () => {
  const { replica, publish } = organisationOf();
  const shop = new Repository();
  for (const number of [3, 1, 5, 2, 4]) {
    const commits = [String(number).repeat(40)];
    shop.close([{ ...spent(number, daysAgo(400), `p${number}`), commits }]);
    shop.add({ type: 'pull-request-closed', number, merged: true, closedAt: daysAgo(number * 40), commits });
  }
  await publish(shop);
  const found = async (filter: object, most: number) => {
    const { total, lines } = await replica().pullRequests(adminGrant, { repos: '*', ...filter }, most);
    return [total, ...lines.map((line) => line['pull-request']!.slice(-2))];
  };
  expect(await found({}, 2)).toEqual([5, '#5', '#4']);
  expect(await found({ actor: 'p2' }, 2)).toEqual([1, '#2']);
});
