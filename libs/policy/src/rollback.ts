import type { Audience, Decisions, Policy } from '@economizer/contracts/policy';
import type { ToolChoice } from '@economizer/contracts/tools';
import { reaches } from '@economizer/skills/lifecycle/reach';
import type { SkillSection } from '@economizer/skills/serve';
import { isRestored, maskableOf } from '@economizer/tools/protection';

/** An earlier policy that is served in place of what was learned. */
export interface Rollback extends Audience {
  policy: Policy;
  /** The tools that were restored since the rollback. */
  restored: ToolChoice[];
}

export function sameAgent(a: Audience, b: Audience): boolean {
  return a.repo === b.repo && a.agent === b.agent && a.mode === b.mode;
}

export function sameAudience(a: Audience, b: Audience): boolean {
  return sameAgent(a, b) && a.workload === b.workload && a.environment === b.environment;
}

/** A rollback holds for one workload. One that names no environment holds in those without a rollback of their own. */
export function rollbackFor(rollbacks: readonly Rollback[], audience: Audience): Rollback | undefined {
  return (
    rollbacks.find((each) => sameAudience(each, audience)) ??
    rollbacks.find((each) => sameAudience(each, { ...audience, environment: undefined }))
  );
}

/** The earlier policy, without the skills and masks that were vetoed, and the skills that are false in this environment. */
export function frozenDecisions(
  { policy, agent, restored, environment: frozenIn }: Rollback,
  { environment }: Audience,
  skills: SkillSection | undefined,
  withheldShared: readonly string[],
): Decisions {
  const isWithheld = (id: string): boolean => {
    if (withheldShared.includes(id)) return true;
    if (!skills) return false;
    // Nothing tells yet in which other environments the skill is false.
    if (skills.isRelearning && frozenIn !== environment) return true;
    const reach = skills.served.find((each) => each.id === id)?.reach;
    if (reach) return environment !== undefined && !reaches(reach, environment);
    return skills.forgotten.includes(id) || skills.waiting.some((each) => each.id === id);
  };
  const unmasked = policy.maskedTools.filter((name) => isRestored(agent, name, restored));
  return {
    ...policy,
    skills: policy.skills.filter(({ id }) => !isWithheld(id)),
    maskedTools: maskableOf(agent, policy.maskedTools, unmasked),
  };
}
