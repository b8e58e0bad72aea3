import { dayMs } from '@economizer/format/day';
import { Repository } from '../../../test/ledger/repository';
import { closed, corrected, costing, inArm, june, task } from '../../../test/ledger/tasks';

const sha = (index: number) => index.toString(16).padStart(40, '0');
const prompt = (conversation: string, commits: string[] | undefined, number = 0, header = {}) => ({
  ...task([costing(1)], { ...inArm(true), mode: 'interactive', conversation, prompt: number, ...header }),
  commits,
});
const pullRequest = (commits: string[], day: number, merged = true) =>
  ({ type: 'pull-request-closed', merged, closedAt: june + day * dayMs, commits }) as const;

function onDay(repository: Repository, day: number) {
  repository.now = june + day * dayMs;
  repository.decide();
  const { withOutcome, successRate, awaitingOutcome } = repository.measured;
  return { decided: withOutcome.treated, rate: successRate.treated, waiting: awaitingOutcome };
}

it('gives each conversation one outcome, at the same age whether it committed or not', () => {
  const repository = new Repository().close([prompt('a', []), prompt('a', [sha(1), sha(2)], 1), prompt('b', [])]);
  expect(onDay(repository, 6.9)).toEqual({ decided: 0, rate: null, waiting: 2 });
  expect(onDay(repository, 7.1)).toEqual({ decided: 2, rate: 0.5, waiting: 0 });
  expect(repository.decide()).toEqual([]);

  repository.close([prompt('b', [sha(3)], 1)]);
  expect(onDay(repository, 20)).toEqual({ decided: 2, rate: 0.5, waiting: 0 });
});

it('needs a merge by that age where merges are reported, in whichever order the reports come', () => {
  const repository = new Repository().add(pullRequest([sha(0)], 1));
  repository.close([0, 1, 2, 3, 4].map((index) => prompt(`c${index}`, [sha(index)])));
  repository.add(pullRequest([sha(1), sha(9)], 2), pullRequest([sha(2)], 2, false), pullRequest([sha(3)], 7.01));
  expect(onDay(repository, 8)).toEqual({ decided: 5, rate: 0.4, waiting: 0 });
});

it('counts a commit that a correction adds, and a conversation whose trace comes after its hour was due', () => {
  const first = prompt('a', []);
  const repository = new Repository().add(closed(first), corrected(first, { commits: [sha(1)] }));
  expect(onDay(repository, 8)).toMatchObject({ decided: 1, rate: 1 });
  expect(onDay(repository.close([prompt('late', [])]), 8)).toMatchObject({ decided: 2, rate: 0.5 });
});

it('gives none where commits are not recorded, and keeps a reported one', () => {
  const repository = new Repository().close([prompt('old', undefined), prompt('checked', [], 0, { success: true })]);
  expect(onDay(repository, 8)).toEqual({ decided: 1, rate: 1, waiting: 0 });
});

it('shows how often people interrupt', () => {
  const tasks = [0, 1, 2, 3].map((number) => prompt('a', [], number));
  tasks[2]!.ending = 'interrupted';
  expect(new Repository().close(tasks).measured.interrupted).toEqual({ treated: 0.25, control: null });
});
