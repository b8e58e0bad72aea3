import type { Hold, SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import { tokensOf } from '../fact';
import { isSameFact } from '../model/likeness';
import { covers, everywhere, nowhere, type Reach, reachesAnyone, reachOf } from './reach';
import type { Skill } from './skill';
import { needRate, type EvidenceSummary } from './summary';

/** What a person decided. It is kept apart from the skill, which a rebuild under other settings may find later. */
export interface AdminDecision {
  skill: string;
  state: 'approved' | 'pinned' | 'forgotten';
  /** Set if the skill was forgotten while served: other facts about the same failure are forgotten with it. */
  topic?: string;
  /** Set if the skill was forgotten while not served. These twins stay served; any other needs approval. */
  servedTwins?: string[];
}

/** A skill with the status that follows from its evidence and admins' decisions. */
export interface Reviewed {
  skill: Skill;
  status: SkillStatus;
  decision?: AdminDecision['state'];
  holds: Hold[];
  /** Where it is served; for one that waits, where it would be. */
  reach: Reach;
  /** Its status is that of a shared skill. */
  shared?: true;
}

/** A skill's overall evidence or, if it is served in some environments only, that of the most confirmed one. */
export function bestSummary({ skill: { overall, byEnvironment }, reach }: Reviewed): EvidenceSummary {
  const served = reach.named ? [] : byEnvironment.filter(({ environment }) => reach.exceptions.includes(environment));
  return served.map(({ summary }) => summary).sort((a, b) => b.confirmations - a.confirmations)[0] ?? overall;
}

/** Failures prevented per token. Confirmations stand for how often the failure comes up. */
function scoreOf(reviewed: Reviewed): number {
  const summary = bestSummary(reviewed);
  return (summary.confirmations * (needRate(summary) ?? 1)) / tokensOf(reviewed.skill.fact.text);
}

function unservedStatus({ overall, byEnvironment }: Skill): SkillStatus {
  const phases = [overall.phase, ...byEnvironment.map(({ summary }) => summary.phase)];
  if (overall.phase === 'retired' || (phases.includes('retired') && !phases.includes('confirmed'))) return 'retired';
  return phases.includes('confirmed') ? 'unneeded' : 'candidate';
}

/** Facts about the same failure, or one fact in two wordings. */
export function areTwins({ fact: a }: Skill, { fact: b }: Skill): boolean {
  return a.id !== b.id && (a.topic === b.topic || isSameFact(a, b));
}

function holdsOn(
  skill: Skill,
  skills: readonly Skill[],
  decisions: readonly AdminDecision[],
  settings: SkillSettings,
): Hold[] {
  const hasForgottenTwin = decisions.some(
    ({ skill: id, servedTwins }) =>
      servedTwins?.includes(skill.fact.id) === false &&
      skills.some((each) => each.fact.id === id && areTwins(each, skill)),
  );
  const holds = [...skill.fact.holds];
  if (hasForgottenTwin) holds.push('similar-forgotten');
  if (settings.requireApproval) holds.push('approval-required');
  return holds;
}

function reviewOne(
  skill: Skill,
  holds: Hold[],
  decisions: readonly AdminDecision[],
  settings: SkillSettings,
): Reviewed {
  const { id, topic } = skill.fact;
  const decision = decisions.find((each) => each.skill === id)?.state;
  if (decision === 'pinned') return { skill, status: 'active', decision, holds: [], reach: everywhere };
  if (decision === 'forgotten' || decisions.some((each) => each.topic === topic)) {
    return { skill, status: 'forgotten', decision, holds: [], reach: nowhere };
  }
  const approved = decision === 'approved';
  const reach = approved || holds.length === 0 ? reachOf(skill, settings, approved) : nowhere;
  if (reachesAnyone(reach)) return { skill, status: 'active', decision, holds: [], reach };

  const wanted = approved ? nowhere : reachOf(skill, settings, true);
  if (!reachesAnyone(wanted))
    return { skill, status: unservedStatus(skill), decision, holds: approved ? [] : holds, reach };
  const isOneActor = !holds.includes('one-actor') && !reachesAnyone(reachOf(skill, settings, false));
  return { skill, status: 'waiting', holds: isOneActor ? ['one-actor', ...holds] : holds, reach: wanted };
}

function byScore(a: Reviewed, b: Reviewed): number {
  const rank = ({ decision, skill }: Reviewed): number => (decision === 'pinned' ? 2 : Number(!skill.fact.noRemedy));
  return rank(b) - rank(a) || scoreOf(b) - scoreOf(a);
}

/** All skills, best score first. */
export function review(
  skills: readonly Skill[],
  decisions: readonly AdminDecision[],
  settings: SkillSettings,
): Reviewed[] {
  const ranked = skills
    .map((skill) => reviewOne(skill, holdsOn(skill, skills, decisions, settings), decisions, settings))
    .sort(byScore);
  ranked.forEach((each, at) => {
    if ((each.status !== 'active' && each.status !== 'waiting') || each.decision === 'pinned') return;
    const supersedes = ({ skill, status, reach }: Reviewed, index: number): boolean =>
      index < at &&
      skill.fact.topic === each.skill.fact.topic &&
      (status === 'active' || status === each.status) &&
      covers(reach, each.reach);
    if (ranked.some(supersedes)) ranked[at] = { ...each, status: 'superseded', reach: nowhere };
  });
  return ranked;
}
