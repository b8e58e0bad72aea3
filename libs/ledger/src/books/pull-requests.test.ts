import { dayMs } from '@economizer/format/day';
import { groupsOf, Repository } from '../../../../test/ledger/repository';
import { closed, corrected, costing, june, task } from '../../../../test/ledger/tasks';

const sha = (index: number) => index.toString(16).padEnd(40, '0');
const prompt = (conversation: string, number: number, usd: number, ...commits: number[]) =>
  closed({ ...task([costing(usd)], { mode: 'interactive', conversation, prompt: number }), commits: commits.map(sha) });
const merge = (number: number | undefined, commits: number[], day = 1, merged = true) =>
  ({ type: 'pull-request-closed', number, merged, closedAt: june + day * dayMs, commits: commits.map(sha) }) as const;
const costs = ({ allLines }: Repository, filter = {}) =>
  groupsOf(allLines, 'pull-request', filter).map(({ key, costUsd }) => [key?.replace(/^.*shop/, ''), costUsd]);

const work = [
  prompt('a', 0, 1),
  prompt('a', 1, 2, 1),
  prompt('a', 2, 4),
  prompt('a', 3, 8, 2),
  prompt('a', 4, 16),
  prompt('b', 0, 32, 3),
  prompt('c', 0, 0.5, 4),
];
const merges = [merge(7, [1, 3]), merge(8, [2], 30), merge(9, [4], 1, false)];

it.each([
  ['after', [...work, ...merges]],
  ['before', [...merges, ...work]],
])('gives a pull request the work that led to its commits, when its merge is reported %s that', (_, events) => {
  const repository = new Repository().add(...events);
  expect(costs(repository)).toEqual([
    ['#7', 1 + 2 + 32],
    ['#8', 4 + 8],
  ]);
  expect(costs(repository, { month: '2026-07' })).toEqual([['#8', 12]]);
  expect(groupsOf(repository.allLines, 'month')).toMatchObject([{ key: '2026-06', tasks: 7, costUsd: 63.5 }]);
});

it('counts work once, under the first pull request that merged it', () => {
  const repository = new Repository().add(prompt('a', 0, 1, 1, 2), merge(7, [1]), merge(8, [1, 2]));
  expect(costs(repository)).toEqual([['#7', 1]]);
});

it('follows corrections: a commit that comes later, and a cost that changes after the merge', () => {
  const first = prompt('a', 0, 1);
  const committed = corrected(first.digest, { commits: [sha(1)] });
  const dearer = corrected(committed.digest, { turns: task([costing(3)]).turns });
  const repository = new Repository().add(first, committed, merge(undefined, [1]), dearer);
  expect(groupsOf(repository.allLines, 'pull-request')).toMatchObject([
    { key: 'github.com/acme/shop@100000000000', tasks: 1, costUsd: 3 },
  ]);
});

it('counts the whole of a task whose end, and with it its commits, came late', () => {
  const { digest } = prompt('a', 0, 1);
  const abandoned = { ...digest, ending: 'abandoned' as const, commits: undefined };
  const ended = corrected(abandoned, { ending: 'completed', commits: [sha(1)] });
  expect(costs(new Repository().add(closed(abandoned), ended, merge(7, [1])))).toEqual([['#7', 1]]);
});
