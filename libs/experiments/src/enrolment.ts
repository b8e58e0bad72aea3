import type { Digest } from '@economizer/contracts/digest';
import type { Mode } from '@economizer/contracts/names';
import type { Pricing } from '@economizer/pricing/prices';
import { type CommittedWork, withOutcome } from './outcomes/work';
import { addSums, type Draw, type Observed, type Totals } from './statistics/experiment';
import { noTotals, totalsOf } from './totals';
import { type ActorGroup, actorGroupOf } from './trials/record';
import { addToTrigger, fromTrigger, type Trigger, triggerFor } from './trials/trigger';

/** A conversation's place in one comparison. */
export interface Place extends Draw {
  /** The weight limit under which it is counted now. */
  limitUsd?: number;
}

export interface TrialPlace extends Place {
  id: string;
  lever: string;
  trigger?: Trigger;
  /** When the record that counts it was opened. A repository drops the records of old trials. */
  recordOpenedAt?: number;
}

/** A conversation's arms, as its first task reported them, and its totals so far. */
export interface Enrolment extends Place {
  trials: TrialPlace[];
  since: number;
  /** The section's `restarts` when it began. After one more, the control group's comparison leaves it out. */
  restarts: number;
  mode: Mode;
  actorGroup: ActorGroup;
  totals: Totals;
  /** By lever that it was given: whether the person overrode it. */
  overridden: Record<string, boolean>;
  /** For an interactive conversation whose commits are recorded. */
  work?: CommittedWork;
}

/** Undefined for imported history, which joins no arm. */
export function enrol({ assignment, actor, mode }: Digest, since: number, restarts = 0): Enrolment | undefined {
  if (!assignment) return undefined;
  const treated = assignment.arm === 'treatment';
  const trials = (treated ? assignment.trials : []).map(({ id, lever, value, arm, probability }): TrialPlace => {
    return { id, lever, treated: arm === 'on', probability, trigger: triggerFor(lever, value) };
  });
  const { probability } = assignment;
  return {
    treated,
    probability,
    trials,
    since,
    restarts,
    mode,
    actorGroup: actorGroupOf(actor),
    totals: noTotals(),
    overridden: {},
  };
}

/** Adds a task to its conversation, or takes it out. `opening` is as for `totalsOf`. */
export function addTask(
  enrolment: Enrolment,
  task: Digest,
  pricing: Pricing,
  opening: number | undefined,
  sign: 1 | -1,
): void {
  if (!task.assignment) return;
  addSums(enrolment.totals, totalsOf(task, pricing, opening), sign);
  if (sign < 0) return;
  for (const { lever, trigger } of enrolment.trials) if (trigger) addToTrigger(trigger, lever, task, pricing);
  const { applied, overridden = [] } = task.assignment;
  for (const lever of enrolment.treated ? [...Object.keys(applied.values ?? {}), ...overridden] : [])
    enrolment.overridden[lever] = enrolment.overridden[lever] === true || overridden.includes(lever);
}

/** The whole conversation, as the control group's comparison counts it. */
export function observed({ totals, work, since }: Enrolment): Observed {
  return { since, ...withOutcome(totals, work) };
}

export function observedInTrial(enrolment: Enrolment, { lever, treated, trigger }: TrialPlace): Observed {
  const whole = { isOverridden: treated ? enrolment.overridden[lever] === true : undefined, ...observed(enrolment) };
  return trigger ? fromTrigger(whole, trigger) : whole;
}
