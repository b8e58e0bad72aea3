import { traceBatchSchema } from '@economizer/contracts/trace';
import { digestOf } from '@economizer/traces/digest/digest';
import { pricedCost } from '@economizer/pricing/prices';
import { Repository } from '../../../../test/ledger/repository';
import { fleet } from '../../../../test/ledger/tasks';
import { syntheticHistory, tasksOn } from './history';
import { conversationProjects } from './projects';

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

it('divides the bill of long conversations about as public ones do', () => {
  const span = { ...options, days: 21 };
  const [claude, , codex] = conversationProjects.map((project) =>
    Array.from({ length: span.days }, (_, day) => tasksOn(project, day, span)).flatMap((parts) =>
      parts.map((part) => digestOf(part, fleet)),
    ),
  );
  const { costUsd, tokens, spending } = new Repository().close(claude).summary;
  const turns = codex.flatMap((task) => task.turns);
  const shares = {
    reads: (tokens.cacheRead * 0.5) / 1e6 / costUsd!,
    misses: spending.cacheMissesUsd / costUsd!,
    output: spending.modelOutputUsd / costUsd!,
    polls: pricedCost(turns.filter(({ polled }) => polled)) / pricedCost(turns),
  };
  const about = (share: number) => expect.closeTo(share, 1);
  expect(shares).toEqual({ reads: about(0.61), misses: about(0.16), output: about(0.12), polls: about(0.11) });
});
