import type { TrialReport } from '@economizer/contracts/api/trials';
import { percent } from '@economizer/format/figures';
import { plural } from '@economizer/format/plural';
import { describeExcess, describeInterruptions } from '../statistics/wording';

/** What is said beside a trial's intervals, in the terminal and on the dashboard. */
export function notesOn({ status, evidence, daysToDecision, restart }: TrialReport): string[] {
  const { untouched, awaitingOutcome, overridden } = evidence;
  const outlook = daysToDecision
    ? `A decision will take about ${plural(daysToDecision, 'more day')} at the present rate.`
    : 'No decision is in sight at the present rate.';
  return [
    restart,
    untouched !== undefined &&
      `Cost is compared from the lever's trigger on, which ${plural(untouched, 'other conversation')} never met.`,
    describeExcess(evidence),
    !!awaitingOutcome && `Too young for an outcome: ${plural(awaitingOutcome, 'conversation')}.`,
    describeInterruptions(evidence),
    !!overridden?.estimate && `People overrode it in ${percent(overridden.estimate)} of conversations.`,
    status === 'running' && outlook,
  ].filter((note) => typeof note === 'string');
}
