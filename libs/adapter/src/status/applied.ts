import { plural } from '@economizer/format/plural';
import { titleOf } from '@economizer/levers/catalog';
import { describeValue } from '@economizer/levers/registry';
import type { Pin, PinnedPlan } from '../policy/pin';

/** What has really reached the agent and is still in force, as against what was planned for it. */
export interface InForce extends Omit<PinnedPlan, 'guard'> {
  hasGuard: boolean;
}

export function inForce({ plan, assignment }: Pin): InForce {
  const { skills = [], maskedTools = [], values = {} } = assignment?.applied ?? {};
  return {
    skills: plan.skills.filter(({ id }) => skills.includes(id)),
    maskedTools,
    values: Object.fromEntries(Object.entries(plan.values).filter(([lever]) => lever in values)),
    hasGuard: plan.guard?.acts ?? false,
  };
}

export const whyNothing = {
  control: "it is in the control group, which runs the agent's defaults",
  noPolicy: 'it began without a policy',
};

/** What the person is told at the start. It names no skill's text, since that comes from traces. */
export function startLine(pin: Pin): string {
  const { assignment } = pin;
  if (assignment?.arm !== 'treatment')
    return `nothing applied to this conversation: ${whyNothing[assignment ? 'control' : 'noPolicy']}.`;
  const { skills, maskedTools, values, hasGuard } = inForce(pin);
  const applied = [
    skills.length > 0 && plural(skills.length, 'skill'),
    maskedTools.length > 0 && plural(maskedTools.length, 'masked tool'),
    hasGuard && 'loop guard',
    ...Object.entries(values).map(
      ([lever, value]) => `${titleOf(lever).toLowerCase()} (${describeValue(lever, value)})`,
    ),
  ];
  return `applied ${applied.filter(Boolean).join(', ') || 'nothing'}. Details: economizer status`;
}
