import { Repository } from '../../../../test/ledger/repository';
import { conversationsWith, minute, Provider, request, task } from '../../../../test/ledger/tasks';
import { ledger } from '@economizer/ledger/learner';

const after = (billed: '5m' | '1h', pauseMinutes: number, conversations = 3) =>
  new Repository().close(conversationsWith(pauseMinutes * minute, new Provider(billed, 10_000), conversations));

describe.each(['5m', '1h'] as const)('a stream billed for %s', (billed) => {
  it.each([
    [1, '5m'],
    [20, '1h'],
    [90, '5m'],
  ])('with pauses of %i minutes learns %s, for its own mode only', (pause, lifetime) => {
    const repository = after(billed, pause);
    expect(repository.serve('interactive').cacheLifetime).toBe(lifetime);
    expect(repository.serve('headless').cacheLifetime).toBeNull();
  });
});

it('sets nothing on too few tasks', () => {
  expect(after('1h', 1, 2).serve('interactive').cacheLifetime).toBeNull();
});

it("starts from the organisation's prior, until the repository's own tasks outweigh it", () => {
  const [[group, prior]] = ledger.priors!([after('5m', 20).section, after('1h', 20).section]) as any;
  expect(group).toBe('interactive/claude-code');
  expect(new Repository().serve('interactive', prior).cacheLifetime).toBe('1h');
  expect(after('1h', 1, 1).serve('interactive', prior).cacheLifetime).toBe('1h');
  expect(after('1h', 1, 10).serve('interactive', prior).cacheLifetime).toBe('5m');
});

it('follows a change of habits, and says so', () => {
  const repository = after('5m', 1, 100).close(conversationsWith(20 * minute, new Provider('5m', 10_000), 15));
  expect(repository.serve('interactive').cacheLifetime).toBe('1h');
  expect(JSON.stringify(repository.memory.reasons)).toMatch(/lifetime: 5 minutes.*lifetime: 1 hour/);
});

it('learns nothing from requests without times, or from a model with one lifetime', () => {
  const untimed = () => task([request({ cacheWrite1h: 9_000 })]);
  const other = () => task([request({ cacheWrite: 9_000 }, { model: 'gpt-5.5', at: 1 })]);
  expect(new Repository().close([untimed(), untimed(), other(), other()]).section.values).toEqual({});
});

it.each([
  [1, '5m'],
  [20, '1h'],
])('chooses for a model with no known price: after pauses of %i minutes, %s', (pause, lifetime) => {
  const tasks = conversationsWith(pause * minute, new Provider('5m', 10_000), 3);
  for (const turn of tasks.flatMap(({ turns }) => turns)) turn.model = 'too-new-to-be-listed';
  const repository = new Repository().close(tasks);
  expect(repository.serve('interactive').cacheLifetime).toBe(lifetime);
  expect(repository.summary.costUsd).toBeNull();
});
