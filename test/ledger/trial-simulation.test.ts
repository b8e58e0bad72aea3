import { conversationOf, playedTasks } from './conversation';
import { overSeeds, shareOf } from './simulation';
import {
  everClaims,
  firstDecision,
  hasOutcomes,
  modelChanges,
  noOutcomes,
  type Pair,
  priced,
  runsOf,
  trialOf,
} from './trial-simulation';

// Short runs of `npm run bench -- conversation-trials` and `model-trials`.

describe('on synthetic conversations of 1 to 40 prompts', () => {
  const conversations = [1, 1, 1, 2, 2, 3, 4, 6, 9, 14, 20, 28, 40].map((prompts) =>
    conversationOf(
      Array.from({ length: prompts }, (_, prompt) => [1, ...[0, 1, 2, 3].map((turn) => (4 * prompt + turn) * 4_000)]),
    ),
  );

  it('claims no effect that is not there, with outliers and 5,000 open conversations', () => {
    const recorded = conversations.map((tasks) => priced(tasks));
    const claims = overSeeds(20, (seed) =>
      everClaims(recorded, seed, { conversations: 5_000, open: 5_000, outlierShare: 0.001 }),
    );
    expect(shareOf(claims, Boolean)).toBeLessThanOrEqual(0.05);
  });

  it("shows compaction's saving sooner from its trigger than on whole conversations", () => {
    const needed = (trigger?: string) => {
      const pairs = conversations.map((tasks): Pair => [
        priced(tasks, trigger),
        priced(playedTasks(tasks, { values: { compaction: '200k' } }), trigger),
      ]);
      const runs = overSeeds(20, (seed) => trialOf(pairs, seed, 20_000, ({ saving }) => (saving?.low ?? 0) > 0));
      return runs.reduce((sum, run) => sum + run.conversations, 0);
    };
    expect(needed('200k')).toBeLessThan(needed());
  });
});

if (!hasOutcomes) console.warn(`Skipped the trials of real changes of model: ${noOutcomes}.`);

(hasOutcomes ? describe : describe.skip)('on real changes of model', () => {
  const decisions = (models: readonly string[]) => {
    const runs = runsOf(models);
    return overSeeds(20, (seed) => firstDecision(runs, seed, 1_000).action);
  };

  it.each([modelChanges.dearer, modelChanges.worse])('rolls back %s to %s within 1,000 tasks', (from, to) => {
    const actions = decisions([from, to]);
    expect(actions).not.toContain('promote');
    expect(shareOf(actions, (action) => action === 'roll-back')).toBeGreaterThanOrEqual(0.8);
  });

  it('keeps the good one', () => {
    expect(shareOf(decisions(modelChanges.good), (action) => action === 'roll-back')).toBeLessThanOrEqual(0.05);
  });
});
