import type { Measured } from '@economizer/contracts/api/savings';
import type { Interval, LedgerSettings } from '@economizer/contracts/ledger';
import { dayOf } from '@economizer/format/day';
import { plural } from '@economizer/format/plural';
import { compare, tasksNeeded } from '../statistics/compare';
import type { Experiment } from '../statistics/experiment';
import { daysFor } from '../statistics/pace';
import { describeExcess, describeInterruptions, describeInterval, negated } from '../statistics/wording';

/** What the control group shows, or what it still lacks. */
export function measure(experiment: Experiment, settings: LedgerSettings, now: number): Measured {
  const evidence = compare(experiment, settings);
  const { saving, conversations } = evidence;
  const notes = [
    describeExcess(evidence),
    describeInterruptions(evidence),
    unpricedNote(experiment),
    restartNote(experiment),
  ]
    .map((note) => (note ? ` ${note}` : ''))
    .join('');
  const spent = experiment.treated.sums.usd + experiment.ownUsd;
  const common = {
    ...evidence,
    confidence: settings.confidence,
    daysToDecision: null,
    savedUsd: saving && inDollars(saving, spent),
  };
  if (saving && saving.low > 0) {
    const summary = `The policy saves ${describeInterval(saving, '%')} of the control group's cost.${notes}`;
    return { ...common, status: 'saves', tasksNeeded: null, summary };
  }
  if (saving && saving.high < 0) {
    const summary = `The policy costs ${describeInterval(negated(saving), '%')} more than the control group.${notes}`;
    return { ...common, status: 'costs-more', tasksNeeded: null, summary };
  }
  const needed = tasksNeeded(experiment, saving, settings);
  const found = saving
    ? `No effect on cost is shown yet: the saving is ${describeInterval(saving, '%')}.`
    : `Too little data: ${conversations.treated} conversations under the policy, ${conversations.control} in the control group.`;
  const days = needed ? daysFor(needed.conversations, experiment.pace, now) : null;
  const wait = days ? `: ${plural(days, 'day')} at the present rate` : '';
  const outlook = needed
    ? `A saving of ${(needed.saving * 100).toFixed(0)}% would show after about ${needed.tasks.toLocaleString('en')} more live tasks${wait}.`
    : 'There is no control group: set ledger.controlShare above 0.';
  const status = saving ? 'inconclusive' : 'too-little-data';
  return {
    ...common,
    status,
    tasksNeeded: needed?.tasks ?? null,
    daysToDecision: days,
    summary: `${found} ${outlook}${notes}`,
  };
}

function unpricedNote({ unpriced }: Experiment): string | undefined {
  if (unpriced <= 0) return undefined;
  const which = plural(unpriced, 'conversation');
  return `Left out: ${which} with unpriced requests, until those have a price.`;
}

function restartNote({ restart }: Experiment): string | undefined {
  return restart && `On ${dayOf(restart.at)}: ${restart.reason}`;
}

function inDollars({ estimate, low, high }: Interval, spent: number): Interval {
  const saved = (share: number): number => (spent * share) / (1 - share);
  return { estimate: saved(estimate), low: saved(low), high: saved(high) };
}
