import type { Policy } from '@economizer/contracts/policy';
import { leverNamed } from '@economizer/levers/registry';
import type { Pin, PinnedPlan } from './pin';

const listOf = (skills: PinnedPlan['skills']): string =>
  skills.map(({ text }) => `- ${text.replace(/\s+/g, ' ')}`).join('\n');

const instructionOf = ([lever, value]: [string, string]): string | undefined => leverNamed(lever)?.instruction?.(value);

/** The text that opens a conversation, and comes again once a compaction has removed it. */
export function briefingOf(plan: PinnedPlan): string | undefined {
  const facts =
    plan.skills.length > 0 &&
    `Facts observed in earlier tasks in this repository or environment:\n${listOf(plan.skills)}`;
  return [facts, ...Object.entries(plan.values).map(instructionOf)].filter(Boolean).join('\n\n') || undefined;
}

type Withdrawals = Pick<Policy, 'forgottenSkills'> & { levers: Partial<Policy['levers']> };

/**
 * The only things that override a pin: a lever switched off, and a forgotten skill. Text that the model has seen is
 * never rewritten, so a note withdraws it. Tells whether the pin changed.
 */
export function override(pin: Pin, { levers, forgottenSkills }: Withdrawals): boolean {
  const { plan } = pin;
  const before = JSON.stringify(plan);

  const withdrawn = plan.skills.filter(({ id }) => levers.skills === 'off' || forgottenSkills.includes(id));
  plan.skills = plan.skills.filter((skill) => !withdrawn.includes(skill));
  if (pin.told && withdrawn.length > 0) {
    pin.owed.push(`These facts are withdrawn. Do not rely on them:\n${listOf(withdrawn)}`);
  }

  const isOff = (lever: string): boolean =>
    levers[lever] === 'off' ||
    (levers.trials === 'off' && !!pin.assignment?.trials.some((each) => each.lever === lever));
  const values = Object.entries(plan.values);
  for (const instruction of pin.told ? values.filter(([lever]) => isOff(lever)).map(instructionOf) : []) {
    if (instruction) pin.owed.push(`This earlier instruction is withdrawn: ${instruction}`);
  }
  plan.values = Object.fromEntries(values.filter(([lever]) => !isOff(lever)));
  if (levers.tools === 'off') plan.maskedTools = [];
  if (levers.loops === 'off') delete plan.guard;
  return JSON.stringify(plan) !== before;
}
