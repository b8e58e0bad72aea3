import type { Policy } from '@economizer/contracts/policy';
import { type Pin, type Plan, trialValue } from './pin';

const listOf = (skills: Plan['skills']): string =>
  skills.map(({ text }) => `- ${text.replace(/\s+/g, ' ')}`).join('\n');

/** The text that opens a conversation, and comes again once a compaction has removed it. */
export function briefingOf(plan: Plan): string | undefined {
  const facts = plan.skills.length > 0 && `Facts observed in earlier tasks in this repository:\n${listOf(plan.skills)}`;
  return [facts, trialValue(plan, 'concise')].filter(Boolean).join('\n\n') || undefined;
}

/**
 * The only things that override a pin: a lever switched off, and a forgotten skill. Text that the model has seen is
 * never rewritten, so it is owed a note. Tells whether the pin changed.
 */
export function override(pin: Pin, { levers, forgottenSkills }: Policy): boolean {
  const { plan } = pin;
  const before = JSON.stringify(plan);

  const withdrawn = plan.skills.filter(({ id }) => levers.skills === 'off' || forgottenSkills.includes(id));
  plan.skills = plan.skills.filter((skill) => !withdrawn.includes(skill));
  if (pin.told && withdrawn.length > 0) {
    pin.owed.push(`These facts about the repository are withdrawn. Do not rely on them:\n${listOf(withdrawn)}`);
  }

  if (levers.trials === 'off') {
    if (pin.told && trialValue(plan, 'concise')) pin.owed.push('The earlier instruction on how to write is withdrawn.');
    plan.trials = [];
  }
  if (levers.tools === 'off') plan.maskedTools = [];
  if (levers.cache === 'off') delete plan.cacheLifetime;
  if (levers.loops === 'off') delete plan.guard;
  return JSON.stringify(plan) !== before;
}
