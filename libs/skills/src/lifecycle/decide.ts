import type { SkillDecision } from '@economizer/contracts/skills';
import { areTwins, type AdminDecision } from './review';
import type { Skill } from './skill';

/**
 * Forgetting a served skill rules out every fact about that failure. One that was not served may be a forged remedy for
 * a real failure, so the twins that are served stay, those hidden behind it go with it, and any other needs approval.
 */
function forget(id: string, skills: readonly Skill[], decisions: readonly AdminDecision[]): AdminDecision[] {
  const skill = skills.find(({ fact }) => fact.id === id);
  const decision: AdminDecision = { skill: id, state: 'forgotten' };
  if (!skill) return [decision];
  if (skill.status === 'active') return [{ ...decision, topic: skill.fact.topic }];
  const twins = (status: Skill['status']): string[] =>
    skills.filter((each) => each.status === status && areTwins(each, skill)).map(({ fact }) => fact.id);
  const servedTwins = twins('active');
  const hidden = skill.status === 'waiting' && servedTwins.length === 0 ? twins('superseded') : [];
  const undecided = hidden.filter((twin) => !decisions.some((each) => each.skill === twin));
  return [{ ...decision, servedTwins }, ...undecided.map((twin) => ({ ...decision, skill: twin }))];
}

/** The decisions in force after an admin's action. */
export function decide(
  skills: readonly Skill[],
  decisions: AdminDecision[],
  id: string,
  action: SkillDecision,
): AdminDecision[] {
  const before = decisions.find(({ skill }) => skill === id)?.state;
  if (before === 'forgotten' || (action === 'unpin' && before !== 'pinned')) return decisions;
  if (action === 'approve' && before !== undefined) return decisions;
  const others = decisions.filter(({ skill }) => skill !== id);
  if (action === 'revoke') return others;
  if (action === 'forget') return [...others, ...forget(id, skills, others)];
  return [...others, { skill: id, state: action === 'pin' ? 'pinned' : 'approved' }];
}
