import { corpusSets, hasCorpus, noCorpus } from '../test/harness/corpus';
import { corpusTasks } from '../test/ledger/corpus';
import {
  everWrong,
  firstShown,
  overSeeds,
  samplesOf,
  shareOf,
  trialOutcome,
  type World,
} from '../test/ledger/simulation';
import { type Benchmark, type Figure, percentile, Skipped } from './benchmark';

const seeds = 200;
const conversations = 10_000;

function figuresFor(name: string, world: World): Figure[] {
  const share = (what: string, value: number, mustReach?: Figure['mustReach']): Figure => ({
    what: `${name}: ${what}`,
    value: value * 100,
    unit: '% of runs',
    mustReach,
  });
  const tasks = (what: string, ends: readonly ({ tasks: number } | undefined)[]): Figure[] =>
    [0.5, 0.8].map((runs) => ({
      what: `${name}: ${what} in ${runs * 100}% of runs after`,
      value: percentile(
        ends.map((end) => end?.tasks ?? Infinity),
        runs,
      ),
      unit: 'tasks',
    }));
  const wrong = (effect: Partial<World>): number =>
    shareOf(
      overSeeds(seeds, (seed) => everWrong({ ...world, ...effect }, seed, conversations)),
      Boolean,
    );
  const trials = (effect: Partial<World>): ReturnType<typeof trialOutcome>[] =>
    overSeeds(seeds, (seed) => trialOutcome({ ...world, ...effect }, seed, conversations));
  const harmful = trials({ saving: 0.2, loss: 0.12 });
  const harmless = trials({ saving: 0.2 });
  const ending = (action: string, outcomes: typeof harmful): ((typeof harmful)[number] | undefined)[] =>
    outcomes.map((outcome) => (outcome.action === action ? outcome : undefined));

  return [
    share('no effect, one ever claimed', wrong({}), { atMost: 5 }),
    share('the same without the cold-cache correction', wrong({ uncorrected: true })),
    share('a planted effect covered at every look', 1 - wrong({ saving: 0.2, loss: 0.05 }), { atLeast: 95 }),
    ...tasks(
      'a 20% saving shown',
      overSeeds(seeds, (seed) => firstShown({ ...world, saving: 0.2 }, seed, 5 * conversations)),
    ),
    share(
      '12 points lost, rolled back within 2,000 conversations',
      shareOf(harmful, (end) => end.action === 'roll-back' && end.conversations <= 2_000),
      { atLeast: 80 },
    ),
    ...tasks('rolled back', ending('roll-back', harmful)),
    share(
      '20% saved, promoted within 10,000 conversations',
      shareOf(harmless, (end) => end.action === 'promote'),
      { atLeast: 80 },
    ),
    ...tasks('promoted', ending('promote', harmless)),
  ];
}

export default {
  onRequest: true,
  run() {
    if (!hasCorpus) throw new Skipped(noCorpus);
    const mixed = samplesOf(corpusTasks(...corpusSets));
    return Promise.resolve([
      ...corpusSets.flatMap((name) =>
        figuresFor(name, { samples: samplesOf(corpusTasks(name)), tasksPerConversation: 1 }),
      ),
      ...figuresFor('all sets', { samples: mixed, tasksPerConversation: 1 }),
      ...figuresFor('all sets, 3 tasks a conversation', { samples: mixed, tasksPerConversation: 3 }),
    ]);
  },
} satisfies Benchmark;
