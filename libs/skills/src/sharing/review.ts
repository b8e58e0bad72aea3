import type { Hold, SharedSkillEvent, SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import type { SharedSkill } from './pool';
import type { SharingSection } from './section';

/** The organisation's decisions that are in force: approvals, and skills forgotten. */
export type SharedDecisions = readonly SharedSkillEvent[];

export function evolveSharedDecisions(decisions: SharedDecisions, event: SharedSkillEvent): SharedDecisions {
  const isReplaced = ({ skill, environment, decision }: SharedSkillEvent): boolean =>
    skill === event.skill && environment === event.environment && decision !== 'forget';
  const others = decisions.filter((each) => !isReplaced(each));
  return event.decision === 'revoke' ? others : [...others, event];
}

export interface ReviewedShared extends SharedSkill {
  status: Extract<SkillStatus, 'active' | 'waiting' | 'superseded' | 'forgotten'>;
  approved: boolean;
}

/**
 * The status of one environment's shared skills. With a repository's section, its own evidence and decisions come
 * first: what they rule out is left out.
 */
export function reviewShared(
  shared: readonly SharedSkill[],
  decisions: SharedDecisions,
  settings: SkillSettings,
  own?: SharingSection,
): ReviewedShared[] {
  const reviewed: ReviewedShared[] = [];
  for (const skill of shared) {
    const { id, topic } = skill.fact;
    const results = own?.facts.find(({ fact }) => fact.id === id)?.results ?? [];
    const result = results.find(({ environment }) => environment === skill.environment)?.result ?? 'confirmed';
    if (result !== 'confirmed' || own?.forgottenTopics.includes(topic)) continue;

    const decided = decisions.filter((each) => each.environment === skill.environment && each.topic === topic);
    const approved = decided.some((each) => each.skill === id) || (own?.approved.includes(id) ?? false);
    const required: Hold[] = settings.requireApproval ? ['approval-required'] : [];
    const holds = approved ? [] : [...skill.holds, ...required];
    let status: ReviewedShared['status'] = holds.length > 0 ? 'waiting' : 'active';
    if (reviewed.some((each) => each.fact.topic === topic && (each.status === 'active' || each.status === status)))
      status = 'superseded';
    // Other facts about the same failure go with a forgotten one, or its twin would take its place.
    if (decided.some(({ decision }) => decision === 'forget')) status = 'forgotten';
    reviewed.push({ ...skill, status, holds, approved: approved && status !== 'forgotten' });
  }
  return reviewed;
}
