import type { explainPolicy } from '@economizer/contracts/api/policy';
import type { Answer } from '@economizer/contracts/api/route';
import type { Policy } from '@economizer/contracts/policy';
import { plural } from '@economizer/format/plural';
import { allLevers } from '@economizer/levers/catalog';
import { describeValue } from '@economizer/levers/registry';
import { describeSkipped } from '@economizer/levers/skipped';
import type { Pin } from '../policy/pin';
import { type InForce, inForce } from './applied';

export interface Facts {
  /** Absent before the first conversation. */
  pin?: Pin;
  /** Today's policy. Absent where the service could not be asked. */
  explanation?: Answer<typeof explainPolicy>;
  turnedOff: readonly string[];
}

export interface LeverStatus {
  lever: string;
  applied: boolean;
  /** What it does, or else why it does nothing. */
  detail: string;
}

export interface SkillStatus {
  id: string;
  /** Absent for one that no admin has approved yet. */
  text?: string;
  served: boolean;
  reason?: string;
}

const nothing: InForce = { skills: [], maskedTools: [], values: {}, hasGuard: false };
const cameLater = 'It came into the policy after this conversation began. A new one gets it.';

function offeredBy(policy: Policy | undefined, turnedOff: readonly string[] = []): InForce {
  if (!policy) return nothing;
  const isOn = (lever: string): boolean => !turnedOff.includes(lever);
  return {
    skills: isOn('skills') ? policy.skills : [],
    maskedTools: isOn('tools') ? policy.maskedTools : [],
    values: Object.fromEntries(Object.entries(policy.values).filter(([lever]) => isOn(lever))),
    hasGuard: isOn('loops') && policy.guard !== null,
  };
}

const givenBy = ({ pin, explanation, turnedOff }: Facts): InForce =>
  pin ? inForce(pin) : offeredBy(explanation?.policy, turnedOff);

function effectOf(lever: string, { skills, maskedTools, values, hasGuard }: InForce): string | undefined {
  if (lever === 'skills') return skills.length > 0 ? plural(skills.length, 'skill') : undefined;
  if (lever === 'tools') return maskedTools.length > 0 ? `masks ${maskedTools.join(', ')}` : undefined;
  if (lever === 'loops') return hasGuard ? 'watches for failure loops' : undefined;
  const value = values[lever];
  return value === undefined ? undefined : describeValue(lever, value);
}

/** The causes that lie with the person or the conversation, and not with the policy. */
function ownReason(lever: string, { pin, turnedOff }: Facts): string | undefined {
  if (turnedOff.includes(lever)) return `You have turned it off. \`economizer on ${lever}\` undoes that.`;
  if (!pin) return undefined;
  const { assignment } = pin;
  if (!assignment) return 'The conversation began without a policy.';
  if (assignment.arm === 'control') return 'The conversation is in the control group.';
  const skipped = assignment.skipped?.[lever];
  if (skipped) return describeSkipped(lever, skipped);
  if (assignment.overridden?.includes(lever)) return 'You have overruled it in this conversation.';
  const isLeftOut = assignment.trials.some((trial) => trial.lever === lever && trial.arm === 'off');
  return isLeftOut ? 'It is on trial, and this conversation was drawn to go without it.' : undefined;
}

function whyNot(lever: string, facts: Facts): string {
  const { explanation, pin } = facts;
  const isOffered = effectOf(lever, offeredBy(explanation?.policy)) !== undefined;
  if (explanation && !isOffered) {
    const areWithheld = lever === 'skills' && explanation.withheldSkills.length > 0;
    const idle = areWithheld
      ? "None of this repository's skills is served here."
      : 'There is nothing for it to do here yet.';
    return explanation.levers[lever] ?? idle;
  }
  const own = ownReason(lever, facts);
  if (own) return own;
  if (lever === 'skills' && pin?.plan.skills.length) return 'They go with the first prompt that a hook reports.';
  if (!explanation) return 'The policy did not have it when the conversation began.';
  if (pin?.assignment?.policyVersion !== explanation.policy.version) return cameLater;
  return lever === 'tools' ? 'Your flags, task or instructions name the unused tools.' : 'It was withdrawn meanwhile.';
}

export function leverStatuses(facts: Facts): LeverStatus[] {
  if (!facts.pin && !facts.explanation) return [];
  const given = givenBy(facts);
  return allLevers.map(({ name: lever }) => {
    const effect = effectOf(lever, given);
    return { lever, applied: effect !== undefined, detail: effect ?? whyNot(lever, facts) };
  });
}

export function skillStatuses(facts: Facts): SkillStatus[] {
  const { skills } = givenBy(facts);
  const { policy, withheldSkills = [] } = facts.explanation ?? {};
  const reason = skills.length > 0 ? cameLater : whyNot('skills', facts);
  const others = [...(policy?.skills ?? []).map((skill) => ({ ...skill, reason })), ...withheldSkills];
  return [
    ...skills.map((skill) => ({ ...skill, served: true })),
    ...others
      .filter(({ id }) => !skills.some((skill) => skill.id === id))
      .map(({ id, text, reason }) => ({ id, text, served: false, reason })),
  ];
}
