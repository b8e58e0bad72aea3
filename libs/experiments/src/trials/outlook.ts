import type { LedgerSettings } from '@economizer/contracts/ledger';
import { alphaOf, compare } from '../statistics/compare';
import { type Experiment, pool } from '../statistics/experiment';
import { daysFor } from '../statistics/pace';
import { sizeFor } from '../statistics/sequence';
import { assessTrial } from './judge';

/** Evidence that would decide nothing if there were this many times as much is taken never to. */
const mostGrowth = 2_000;

/** About how long until a trial is promoted or rolled back, at the present rate. Null where no decision is in sight. */
export function daysToDecision(experiment: Experiment, settings: LedgerSettings, now: number): number | null {
  const { conversations, withOutcome, successChange, awaitingOutcome = 0 } = compare(experiment, settings);
  const settled = conversations.treated + conversations.control - awaitingOutcome;
  const getsOutcomes = awaitingOutcome + withOutcome.treated + withOutcome.control > 0;

  if (successChange || (!getsOutcomes && settled >= 2 * settings.minConversations)) {
    for (let growth = 1; growth < mostGrowth; growth *= 1.05) {
      if (assessTrial([{ trusted: pool([experiment], growth) }], settings).action === 'wait') continue;
      // Evidence that is enough already waits for more actors, which no rate tells of.
      return growth > 1 ? daysFor((growth - 1) * settled, experiment.pace, now) : null;
    }
    return null;
  }
  // With no estimates yet: until an unchanged success of one half, the hardest case, is shown to be within the margin.
  if (settings.successMargin === 0) return null;
  const days = daysFor(4 * sizeFor(settings.successMargin, () => 0.25, alphaOf(settings)), experiment.pace, now);
  return days && days + (awaitingOutcome > 0 ? Math.ceil(settings.outcomeDays) : 0);
}
