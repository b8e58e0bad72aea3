import type { SkillDecision } from '@economizer/contracts/skills';
import { areTwins, type Ruling } from './review';
import type { Skill } from './skill';

/**
 * Forgetting a served skill rules out every fact about that failure. One that was not served may be a forged remedy for
 * a real failure, so the twins that are served stay, those hidden behind it go with it, and any other needs approval.
 */
function forget(id: string, skills: readonly Skill[], rulings: readonly Ruling[]): Ruling[] {
  const skill = skills.find(({ fact }) => fact.id === id);
  const ruling: Ruling = { skill: id, state: 'forgotten' };
  if (!skill) return [ruling];
  if (skill.status === 'active') return [{ ...ruling, topic: skill.fact.topic }];
  const twins = (status: Skill['status']): string[] =>
    skills.filter((each) => each.status === status && areTwins(each, skill)).map(({ fact }) => fact.id);
  const servedTwins = twins('active');
  const hidden = skill.status === 'waiting' && servedTwins.length === 0 ? twins('superseded') : [];
  const undecided = hidden.filter((twin) => !rulings.some((each) => each.skill === twin));
  return [{ ...ruling, servedTwins }, ...undecided.map((twin) => ({ ...ruling, skill: twin }))];
}

/** The rulings after an admin's decision. */
export function decide(skills: readonly Skill[], rulings: Ruling[], id: string, decision: SkillDecision): Ruling[] {
  const before = rulings.find(({ skill }) => skill === id)?.state;
  if (before === 'forgotten' || (decision === 'unpin' && before !== 'pinned')) return rulings;
  if (decision === 'approve' && before !== undefined) return rulings;
  const others = rulings.filter(({ skill }) => skill !== id);
  if (decision === 'revoke') return others;
  if (decision === 'forget') return [...others, ...forget(id, skills, others)];
  return [...others, { skill: id, state: decision === 'pin' ? 'pinned' : 'approved' }];
}
