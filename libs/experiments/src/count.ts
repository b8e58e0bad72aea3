import type { LedgerSettings } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import { type Enrolment, observed, observedInTrial, type Place } from './enrolment';
import { countOverrides } from './overrides';
import type { ExperimentSection } from './section';
import { countIn, emptyExperiment, type Observed } from './statistics/experiment';
import { limited, limitFor, type UsualCost } from './statistics/weight-limit';
import { openRecord } from './trials/record';

export interface Counting {
  section: ExperimentSection;
  settings: LedgerSettings;
  /** The time of the event. */
  now: number;
}

/** A conversation counts once, so it is taken out of its comparisons for a change, and then put back. */
export function recount(counting: Counting, enrolment: Enrolment, change: () => void): void {
  count(counting, enrolment, -1);
  change();
  count(counting, enrolment, 1);
}

function count({ section, settings, now }: Counting, enrolment: Enrolment, sign: 1 | -1): void {
  const { since, actorGroup, trials, totals } = enrolment;
  if (totals.tasks <= 0) return;
  const weighing = { enrolment, multiple: settings.weightLimit, sign };
  const control = section.lifted && since < section.lifted.at ? section.lifted.control : section.control;
  const whole = withinLimit(observed(enrolment), enrolment, section.usualCost, weighing);
  if (enrolment.restarts === section.restarts) countIn(control, enrolment, whole, sign);
  countOverrides(section.overrides, enrolment, sign);
  for (const place of trials) {
    const record =
      sign > 0
        ? openRecord(section.trials, place.id, now)
        : section.trials.find(({ variant, openedAt }) => variant === place.id && openedAt === place.recordOpenedAt);
    if (!record) continue;
    place.recordOpenedAt = record.openedAt;
    const experiment = (record.byActorGroup[actorGroup] ??= emptyExperiment());
    countIn(experiment, place, withinLimit(observedInTrial(enrolment, place), place, record.usualCost, weighing), sign);
  }
}

/** A conversation gets a new limit whenever it is put in, and is taken out under the same one. */
function withinLimit(
  seen: Observed,
  place: Place,
  usual: Partial<Record<Mode, UsualCost>>,
  { enrolment: { mode, totals }, multiple, sign }: { enrolment: Enrolment; multiple: number; sign: 1 | -1 },
): Observed {
  if (seen.isUntouched || seen.unpricedTasks > 0) return seen;
  const others = (usual[mode] ??= { conversations: 0, usd: 0 });
  if (sign > 0) place.limitUsd = limitFor(others, mode, multiple);
  const { limitUsd = Infinity } = place;
  others.conversations += sign;
  others.usd += sign * Math.min(totals.usd, limitUsd);
  return limited(seen, limitUsd);
}
