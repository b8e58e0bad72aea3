import type { Hold, SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import { tokensOf } from '../fact';
import { isSameFact } from '../model/likeness';
import { covers, everywhere, nowhere, type Reach, reachesAnyone, reachOf } from './reach';
import type { Skill } from './skill';
import { needRate, type Standing } from './standing';

/** What a person decided. It is kept apart from the skill, which a rebuild under other settings may find later. */
export interface Ruling {
  skill: string;
  state: 'approved' | 'pinned' | 'forgotten';
  /** Where a served skill was forgotten: other facts about the same failure go with it. */
  topic?: string;
  /** Where a skill that was not served was forgotten: its twins that were served, which stay. The others need approval. */
  servedTwins?: string[];
}

/** A skill, with what its evidence and people's decisions come to. */
export interface Reviewed {
  skill: Skill;
  status: SkillStatus;
  ruling?: Ruling['state'];
  holds: Hold[];
  /** Where it is served; for one that waits, where it would be. */
  reach: Reach;
  /** Its status is that of a shared skill. */
  shared?: true;
}

/** The evidence that speaks for a skill: where it is served in some environments only, that of the best attested. */
export function leadingStanding({ skill: { overall, places }, reach }: Reviewed): Standing {
  const served = reach.named ? [] : places.filter(({ environment }) => reach.exceptions.includes(environment));
  return served.map(({ standing }) => standing).sort((a, b) => b.confirmations - a.confirmations)[0] ?? overall;
}

/** Failures prevented per token. Confirmations stand for how often the failure comes up. */
function worthOf(reviewed: Reviewed): number {
  const standing = leadingStanding(reviewed);
  return (standing.confirmations * (needRate(standing) ?? 1)) / tokensOf(reviewed.skill.fact.text);
}

function idleStatus({ overall, places }: Skill): SkillStatus {
  const phases = [overall.phase, ...places.map(({ standing }) => standing.phase)];
  if (overall.phase === 'retired' || (phases.includes('retired') && !phases.includes('confirmed'))) return 'retired';
  return phases.includes('confirmed') ? 'unneeded' : 'candidate';
}

/** Facts about the same failure, or one fact in two wordings. */
export function areTwins({ fact: a }: Skill, { fact: b }: Skill): boolean {
  return a.id !== b.id && (a.topic === b.topic || isSameFact(a, b));
}

function holdsOn(skill: Skill, skills: readonly Skill[], rulings: readonly Ruling[], settings: SkillSettings): Hold[] {
  const hasForgottenTwin = rulings.some(
    ({ skill: id, servedTwins }) =>
      servedTwins?.includes(skill.fact.id) === false &&
      skills.some((each) => each.fact.id === id && areTwins(each, skill)),
  );
  const holds = [...skill.fact.holds];
  if (hasForgottenTwin) holds.push('similar-forgotten');
  if (settings.requireApproval) holds.push('approval-required');
  return holds;
}

function reviewOne(skill: Skill, holds: Hold[], rulings: readonly Ruling[], settings: SkillSettings): Reviewed {
  const { id, topic } = skill.fact;
  const ruling = rulings.find((each) => each.skill === id)?.state;
  if (ruling === 'pinned') return { skill, status: 'active', ruling, holds: [], reach: everywhere };
  if (ruling === 'forgotten' || rulings.some((each) => each.topic === topic)) {
    return { skill, status: 'forgotten', ruling, holds: [], reach: nowhere };
  }
  const approved = ruling === 'approved';
  const reach = approved || holds.length === 0 ? reachOf(skill, settings, approved) : nowhere;
  if (reachesAnyone(reach)) return { skill, status: 'active', ruling, holds: [], reach };

  const wanted = approved ? nowhere : reachOf(skill, settings, true);
  if (!reachesAnyone(wanted)) return { skill, status: idleStatus(skill), ruling, holds: approved ? [] : holds, reach };
  const unbacked = !holds.includes('one-actor') && !reachesAnyone(reachOf(skill, settings, false));
  return { skill, status: 'waiting', holds: unbacked ? ['one-actor', ...holds] : holds, reach: wanted };
}

function byWorth(a: Reviewed, b: Reviewed): number {
  const rank = ({ ruling, skill }: Reviewed): number => (ruling === 'pinned' ? 2 : Number(!skill.fact.bare));
  return rank(b) - rank(a) || worthOf(b) - worthOf(a);
}

/** All skills, those worth most first. */
export function review(skills: readonly Skill[], rulings: readonly Ruling[], settings: SkillSettings): Reviewed[] {
  const ranked = skills
    .map((skill) => reviewOne(skill, holdsOn(skill, skills, rulings, settings), rulings, settings))
    .sort(byWorth);
  ranked.forEach((each, at) => {
    if ((each.status !== 'active' && each.status !== 'waiting') || each.ruling === 'pinned') return;
    const standsIn = ({ skill, status, reach }: Reviewed, index: number): boolean =>
      index < at &&
      skill.fact.topic === each.skill.fact.topic &&
      (status === 'active' || status === each.status) &&
      covers(reach, each.reach);
    if (ranked.some(standsIn)) ranked[at] = { ...each, status: 'superseded', reach: nowhere };
  });
  return ranked;
}
