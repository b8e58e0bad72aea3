import type { Preset } from '@economizer/contracts/settings';
import { Repository } from '../skills/tasks';
import { changes } from './chores';
import { arrivals, perform, simulatedEnvironments } from './organisation';

/** Each fact by words of its text, the chore that exercises it, and the part of the simulation in which it is true. */
const facts = {
  'old runner': { says: 'with `bin/check`', chore: 'unit tests', from: 0, until: changes.runnerRenamed },
  'new runner': { says: 'with `bin/verify`', chore: 'unit tests', from: changes.runnerRenamed, until: Infinity },
  variable: { says: '`APP_ENV=test`', chore: 'web tests', from: 0, until: changes.variableDropped },
  folder: { says: '`server`', chore: 'build', from: 0, until: Infinity },
};

interface Tally {
  /** Tasks that had a use for the fact while it was true, and those of them whose policy held it. */
  useful: number;
  served: number;
  /** The tasks at which it left an environment's policy while it was true. */
  lostAt: number[];
  /** By environment: tasks that did its chore while it was false and still served, and those that put it to the test. */
  stale: Map<string | undefined, { tasks: number; testing: number }>;
}

function simulate(preset: Preset, seed: number) {
  const repository = new Repository(preset);
  const tallies = Object.entries(facts).map(([name, fact]) => {
    const tally: Tally = { useful: 0, served: 0, lostAt: [], stale: new Map() };
    return { name, fact, tally, heldIn: new Set<string | undefined>() };
  });
  let falseFactServed = 0;

  for (const arrival of arrivals({ seed })) {
    const {
      audience: { environment },
      machine: { progress },
      chores,
    } = arrival;
    const policy = repository.policy(arrival.audience);
    const told = policy.skills.map(({ text }) => text).join('\n');
    const digest = perform(arrival, policy);
    if (told.includes('`make`')) falseFactServed++;

    for (const { name, fact, tally, heldIn } of tallies) {
      const isHeld = told.includes(fact.says);
      const isTrue = progress >= fact.from && progress < fact.until;
      if (isHeld) heldIn.add(environment);
      else if (heldIn.delete(environment) && isTrue) tally.lostAt.push(arrival.number);
      if (!chores.some((chore) => chore.name === fact.chore)) continue;
      if (isTrue) {
        tally.useful++;
        tally.served += Number(isHeld);
      } else if (isHeld) {
        const { tasks = 0, testing = 0 } = tally.stale.get(environment) ?? {};
        // An agent that is told to set a variable never finds out that it need not. Only a control does.
        tally.stale.set(environment, {
          tasks: tasks + 1,
          testing: testing + Number(name !== 'variable' || arrival.control),
        });
      }
    }
    repository.close(digest);
  }
  const outcome = Object.fromEntries(tallies.map(({ name, tally }) => [name, tally])) as Record<
    keyof typeof facts,
    Tally
  >;
  if (process.env.ECONOMIZER_DEBUG) console.dir({ preset, seed, ...outcome, falseFactServed }, { depth: 4 });
  return { outcome, falseFactServed };
}

describe('skills among 200 actors and 10,000 tasks, with 2% broken machines', () => {
  it.each([1, 2])('the default preset keeps true facts, and drops a changed one within 5 tasks (seed %i)', (seed) => {
    const { outcome, falseFactServed } = simulate('default', seed);
    expect(falseFactServed).toBe(0);
    for (const { useful, served, lostAt } of Object.values(outcome)) {
      expect(lostAt).toEqual([]);
      expect(served / useful).toBeGreaterThan(0.99);
    }
    for (const { stale } of [outcome['old runner'], outcome.variable]) {
      expect(stale.size).toBe(simulatedEnvironments.length);
      for (const { testing } of stale.values()) expect(testing).toBeLessThanOrEqual(5);
    }
  });

  it('the paper preset loses nearly all of them', () => {
    for (const { useful, served } of Object.values(simulate('paper', 1).outcome))
      expect(served / useful).toBeLessThan(0.25);
  });
});
