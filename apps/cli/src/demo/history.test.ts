import { traceBatchSchema } from '@economizer/contracts/trace';
import { syntheticHistory } from './history';

const options = { seed: 1, days: 7, until: Date.UTC(2026, 5, 15), repositories: 8, tasksPerDay: 3 };
const history = (changes = {}) => [...syntheticHistory({ ...options, ...changes })];

it('gives the same history for the same seed, and another for another', () => {
  const events = (changes?: object) => history(changes).flatMap(({ tasks }) => tasks.map((each) => each.events));
  expect(history()).toEqual(history());
  expect(events({ seed: 2 })).not.toEqual(events());
});

it('makes valid past tasks, each of its own conversation, in repositories named as synthetic', () => {
  const made = history();
  const headers = made.flatMap(({ tasks }) => tasks.map(({ task }) => task));
  expect(new Set(made.map(({ repo }) => repo)).size).toBe(8);
  expect(new Set(headers.map(({ conversation }) => conversation)).size).toBe(headers.length);
  expect(Math.max(...headers.map(({ startedAt }) => startedAt!))).toBeLessThan(options.until);
  for (const { repo, tasks } of made)
    expect(traceBatchSchema.parse({ v: 1, repo, parts: tasks }).repo).toMatch(/^synthetic\.example\//);
});
