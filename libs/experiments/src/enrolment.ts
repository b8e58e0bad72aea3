import type { Digest } from '@economizer/contracts/digest';
import type { ExperimentSection } from './section';
import { countIn, type Draw, type Totals } from './statistics/experiment';
import { type ActorGroup, actorGroupOf, experimentIn } from './trials/record';

/** A conversation's arms, as its first task reported them, and its totals so far. */
export interface Enrolment extends Draw {
  trials: (Draw & { id: string })[];
  since: number;
  actorGroup: ActorGroup;
  totals: Totals;
}

/** Undefined for imported history, which joins no arm. */
export function enrol({ assignment, actor }: Digest, since: number, totals: Totals): Enrolment | undefined {
  if (!assignment) return undefined;
  return {
    treated: assignment.arm === 'treatment',
    probability: assignment.probability,
    trials: assignment.trials.map(({ id, arm, probability }) => ({ id, treated: arm === 'on', probability })),
    since,
    actorGroup: actorGroupOf(actor),
    totals,
  };
}

/** Adds a conversation to the control comparison and to each of its trials, or takes it out of them. */
export function countConversation(section: ExperimentSection, enrolment: Enrolment, sign: 1 | -1, now: number): void {
  const { treated, trials, since, actorGroup, totals } = enrolment;
  const control = section.lifted && since < section.lifted.at ? section.lifted.control : section.control;
  countIn(control, enrolment, totals, sign);
  if (!treated) return;
  for (const trial of trials) countIn(experimentIn(section.trials, trial.id, actorGroup, now), trial, totals, sign);
}
