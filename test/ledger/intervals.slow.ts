import { digestOf } from '@economizer/traces/digest/digest';
import { corpusSets, hasCorpus, source, syntheticRepositories } from '../harness/corpus';
import { corpusTasks } from './corpus';
import { everWrong, overSeeds, samplesOf, shareOf, trialOutcome, type World } from './simulation';
import { fleet } from './tasks';

const synthetic = hasCorpus
  ? []
  : syntheticRepositories().flatMap(({ tasks }) => tasks.map((part) => digestOf(part, fleet)));

describe(`the ledger's intervals, on ${source}`, () => {
  it("claims no saving from the control group's colder cache, where a ledger without the correction does", () => {
    const codex = {
      samples: samplesOf(hasCorpus ? corpusTasks('codex') : synthetic.filter(({ agent }) => agent === 'codex')),
      tasksPerConversation: 1,
    };
    const wrongShare = (uncorrected: boolean) =>
      shareOf(
        overSeeds(20, (seed) => everWrong({ ...codex, uncorrected }, seed, 10_000)),
        Boolean,
      );
    expect(wrongShare(false)).toBeLessThanOrEqual(0.05);
    // How far it passes the allowed 5% depends on the load's prefix sizes.
    expect(wrongShare(true)).toBeGreaterThan(hasCorpus ? 0.2 : 0.05);
  });

  // A short run of `npm run bench -- statistics`.
  describe.each([1, 3])('in seeded simulations with %i tasks to a conversation', (tasksPerConversation) => {
    const world = (effect: Partial<World>): World => ({
      samples: samplesOf(hasCorpus ? corpusTasks(...corpusSets) : synthetic),
      tasksPerConversation,
      ...effect,
    });
    const wrongShare = (simulated: World) =>
      shareOf(
        overSeeds(60, (seed) => everWrong(simulated, seed, 2_000)),
        Boolean,
      );
    const decidedShare = (simulated: World, action: string, conversations: number) =>
      shareOf(
        overSeeds(20, (seed) => trialOutcome(simulated, seed, conversations)),
        (outcome) => outcome.action === action,
      );

    it('claims an effect where there is none in at most 5% of runs', () => {
      expect(wrongShare(world({}))).toBeLessThanOrEqual(0.05);
    });

    it('covers a planted effect at every look in at least 95% of runs', () => {
      expect(wrongShare(world({ saving: 0.2, loss: 0.05 }))).toBeLessThanOrEqual(0.05);
    });

    it('rolls back a lever that loses 12 points within 2,000 conversations in 80% of runs', () => {
      expect(decidedShare(world({ saving: 0.2, loss: 0.12 }), 'roll-back', 2_000)).toBeGreaterThanOrEqual(0.8);
    });

    it('promotes a lever that saves 20% harmlessly within 10,000 conversations in 80% of runs', () => {
      expect(decidedShare(world({ saving: 0.2 }), 'promote', 10_000)).toBeGreaterThanOrEqual(0.8);
    });
  });
});
