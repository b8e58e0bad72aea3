import type { TrialReport } from '@economizer/contracts/api/trials';
import { shownStatus } from '@economizer/contracts/delivery';
import { percent } from '@economizer/format/figures';
import { plural } from '@economizer/format/plural';
import { evenSplit } from '../control-share';
import { describeExcess, describeInterruptions } from '../statistics/wording';

/** In a repository that has stepped down to a gentler value, the status and the value are that one's. */
export function headOf(trial: TrialReport): { status: string; value: string } {
  const { served, delivery } = trial;
  if (!served || served.id === trial.id) return { status: shownStatus(trial), value: trial.value };
  const status = served.share === evenSplit ? 'running' : 'promoted';
  return { status: shownStatus({ status, delivery }), value: served.value };
}

/** What is said beside a trial's intervals, in the terminal and on the dashboard. */
export function notesOn(trial: TrialReport): string[] {
  const { id, value, status, served, delivery, evidence, daysToDecision, restart } = trial;
  const { untouched, awaitingOutcome, overridden } = evidence;
  const outlook = daysToDecision
    ? `A decision will take about ${plural(daysToDecision, 'more day')} at the present rate.`
    : 'No decision is in sight at the present rate.';
  return [
    !!served &&
      served.id !== id &&
      `“${value}” did harm here, so this repository has stepped down to “${served.value}”.`,
    restart,
    untouched !== undefined &&
      `Cost is compared from the lever's trigger on, which ${plural(untouched, 'other conversation')} never met.`,
    describeExcess(evidence),
    !!awaitingOutcome && `Too young for an outcome: ${plural(awaitingOutcome, 'conversation')}.`,
    describeInterruptions(evidence),
    !!overridden?.estimate && `People overrode it in ${percent(overridden.estimate)} of conversations.`,
    status === 'running' && delivery?.served !== 'not' && outlook,
  ].filter((note) => typeof note === 'string');
}
