import { overSeeds, settings, shareOf } from '../test/ledger/simulation';
import { firstDecision, hasOutcomes, modelChanges, noOutcomes, runsOf } from '../test/ledger/trial-simulation';
import { type Benchmark, type Figure, percentile, Skipped } from './benchmark';

const seeds = 200;
const mostTasks = 100_000;

function figuresFor(models: readonly string[], isGood: boolean): Figure[] {
  const runs = runsOf(models);
  const ends = overSeeds(seeds, (seed) => firstDecision(runs, seed, mostTasks));
  const share = (what: string, action: string, within: number, mustReach?: Figure['mustReach']): Figure => ({
    what: `${models.join(' to ')}: ${what}`,
    value: 100 * shareOf(ends, (end) => end.action === action && end.tasks <= within),
    unit: '% of runs',
    mustReach,
  });
  const needed = ends.map(({ action, tasks }) => (action === (isGood ? 'promote' : 'roll-back') ? tasks : Infinity));
  const tasks = [0.5, 0.8].map((part) => ({
    what: `  ${isGood ? 'promoted' : 'rolled back'} in ${100 * part}% of runs after`,
    value: percentile(needed, part),
    unit: 'tasks in the trial',
  }));
  if (isGood) return [share('rolled back before its promotion', 'roll-back', mostTasks, { atMost: 5 }), ...tasks];
  return [
    share('promoted', 'promote', mostTasks, { atMost: 0 }),
    share('rolled back within 1,000 tasks in the trial', 'roll-back', 1_000, { atLeast: 80 }),
    share("within 1,000 tasks, the control group's included", 'roll-back', 1_000 * (1 - settings.controlShare), {
      atLeast: 80,
    }),
    ...tasks,
  ];
}

/** Trials of real changes of model, with a look after every task. */
export default {
  onRequest: true,
  run() {
    if (!hasOutcomes) throw new Skipped(noOutcomes);
    return Promise.resolve(
      Object.entries(modelChanges).flatMap(([kind, models]) => figuresFor(models, kind === 'good')),
    );
  },
} satisfies Benchmark;
