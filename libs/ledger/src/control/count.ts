import type { Enrolment } from '../conversations/conversation';
import type { LedgerSection } from '../state';
import { countIn, type Experiment, pool } from '../statistics/experiment';
import { experimentIn } from '../trials/record';

/** Adds a conversation to the control comparison and to each of its trials, or takes it out of them. */
export function countConversation(section: LedgerSection, enrolment: Enrolment, sign: 1 | -1, now: number): void {
  const { treated, trials, since, witness, totals } = enrolment;
  const control = section.lifted && since < section.lifted.at ? section.lifted.control : section.control;
  countIn(control, enrolment, totals, sign);
  if (!treated) return;
  for (const trial of trials) countIn(experimentIn(section.trials, trial.id, witness, now), trial, totals, sign);
}

/** All that these repositories have measured, before and after any fallback. */
export function pooledControl(sections: readonly LedgerSection[]): Experiment {
  return pool(sections.flatMap(({ control, lifted }) => (lifted ? [lifted.control, control] : control)));
}
