import type { Digest } from '@economizer/contracts/digest';
import { digestBefore, type Recorded } from '@economizer/contracts/events';
import type { Learner } from '@economizer/contracts/learner';
import { notePullRequest } from '@economizer/experiments/outcomes/schedule';
import { applyDecision, emptyExperimentSection } from '@economizer/experiments/section';
import { titleOf } from '@economizer/levers/catalog';
import { describeValue } from '@economizer/levers/registry';
import { type AdoptedPrices, noPrices, reprices } from '@economizer/pricing/adoption';
import { recordsNeeded, settleOutcomes } from './arms';
import { emptyCurve } from './books/curve';
import { bookMerge, workNeeded } from './books/pull-requests';
import { foldLedgerPage } from './fold';
import { listingNeeded } from './lists/post';
import { postCorrection, postOwnCall, postTask } from './post';
import type { LedgerShapes, Posting } from './state';
import { learnedValues, poolValues } from './values';

export const ledger: Learner<LedgerShapes> = {
  name: 'ledger',
  version: 4,
  readsTelemetry: true,

  initial: (revision) => ({
    section: {
      ...emptyExperimentSection(),
      prices: pricesIn(revision),
      stamps: {},
      recent: {},
      values: {},
      use: {},
      lists: { shards: '' },
    },
    curve: emptyCurve(),
    listed: {},
    prefixes: {},
    compactions: {},
    tools: {},
  }),

  isOutdatedBy: ({ section: { prices } }, { event, seq }) =>
    event.type === 'prices-adopted' && seq > prices.seq && reprices(prices, event),

  needs: (recorded, context) => [
    ...recordsNeeded(recorded, context),
    ...workNeeded(recorded, context.records),
    ...listingNeeded(recorded),
  ],

  evolve(state, recorded, learning) {
    const posting = { state, recorded, learning };
    const { event } = recorded;
    if (event.type === 'task-closed') closeTask(posting, event.digest);
    else if (event.type === 'task-corrected') postCorrection(posting, digestBefore(event), event.digest);
    else if (event.type === 'model-answered') postOwnCall(posting, event);
    else if (event.type === 'pull-request-closed') {
      notePullRequest(state.section.outcomes, learning.records, event);
      bookMerge(posting, event);
    } else if (event.type === 'outcomes-due') settleOutcomes(posting, event);
    else if (event.type === 'prices-adopted') {
      if (recorded.seq > state.section.prices.seq) state.section.prices = pricesIn(recorded);
    } else {
      const reason = applyDecision(state.section, recorded);
      if (reason) learning.explain(reason);
    }
  },

  section: ({ section }) => structuredClone(section),
  fold: foldLedgerPage,
  priors: poolValues,
};

function pricesIn(recorded: Recorded | undefined): AdoptedPrices {
  if (recorded?.event.type !== 'prices-adopted') return noPrices();
  const { listedAt, prices } = recorded.event;
  return { seq: recorded.seq, listedAt, prices, wanted: [] };
}

function closeTask(posting: Posting, task: Digest): void {
  const { state, learning } = posting;
  const before = learnedValues(state.section, task, learning.settings, { isOn: () => false });
  postTask(posting, task);
  for (const [lever, value] of Object.entries(
    learnedValues(state.section, task, learning.settings, { isOn: () => false }),
  )) {
    if (value === undefined || value === before[lever]) continue;
    const tasks = `this repository's ${task.mode} ${task.agent} tasks`;
    learning.explain(`${titleOf(lever)}: ${describeValue(lever, value)} is the cheapest for ${tasks}.`);
  }
}
