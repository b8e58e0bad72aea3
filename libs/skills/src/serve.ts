import type { Serving } from '@economizer/contracts/learner';
import type { Policy } from '@economizer/contracts/policy';
import type { Hold, SkillSettings, SkillStatus } from '@economizer/contracts/skills';
import type { EvaluatorState } from './evaluator';
import { type Fact, tokensOf } from './fact';
import { type Reach, reaches } from './lifecycle/reach';
import { review } from './lifecycle/review';
import type { SharedSkill } from './sharing/pool';
import { reviewShared, type SharedDecisions } from './sharing/review';
import { type SharingSection, sharingSectionOf } from './sharing/section';

/** How many forgotten ids a policy lists. No running conversation is older than that many decisions. */
const withdrawalsKept = 50;

export interface ServedSkill {
  id: string;
  topic: string;
  text: string;
  reach: Reach;
  agent?: string;
  exemptAgents: string[];
}

export interface SkillSection {
  /** Best score first. */
  served: ServedSkill[];
  waiting: { id: string; text: string; holds: Hold[]; since: number }[];
  forgotten: string[];
  /** Absent where `skills.share` is off. */
  sharing?: SharingSection;
  /** The repository's history is being read again, so what it says against a shared skill is not known yet. */
  isRelearning?: true;
}

export function sectionOf({ skills, decisions, environments }: EvaluatorState, settings: SkillSettings): SkillSection {
  const reviewed = review(skills, decisions, settings);
  const section: SkillSection = { served: [], waiting: [], forgotten: [] };
  const forgotten = decisions.filter(({ state }) => state === 'forgotten').map(({ skill }) => skill);
  for (const { skill, status, decision, holds, reach } of reviewed) {
    const { id, topic, text, agent } = skill.fact;
    const exemptAgents = decision === 'pinned' ? [] : skill.exemptAgents;
    if (status === 'active') section.served.push({ id, topic, text, reach, ...(agent && { agent }), exemptAgents });
    else if (status === 'waiting') section.waiting.push({ id, text, holds, since: skill.since });
    else if (status === 'forgotten' && decision !== 'forgotten') forgotten.push(id);
  }
  section.forgotten = forgotten.slice(-withdrawalsKept).sort();
  if (settings.share) section.sharing = sharingSectionOf(reviewed, environments);
  return section;
}

/** An active skill that an audience does not get. `twin` is the text of the skill that stands in its place. */
export type Omission = { id: string; text: string } & (
  { cause: 'environment' | 'agent' | 'cap' } | { cause: 'twin'; twin: string }
);

/**
 * The skills for an audience: one for each topic, and under the token cap its own first, and then by score.
 * `withheld` has the ids of the shared skills that it must not get, even from a rollback.
 */
export function serveSkills(
  section: SkillSection | undefined,
  { audience, settings, prior = [] }: Pick<Serving, 'audience' | 'settings'> & { prior?: SharedSkill[] },
  decisions: SharedDecisions = [],
): Pick<Policy, 'skills' | 'forgottenSkills'> & { withheld: string[]; omitted: Omission[] } {
  const { served = [], forgotten = [], sharing, isRelearning } = section ?? {};
  const here = served.filter(({ reach }) => reaches(reach, audience.environment));
  const own = here.filter(
    ({ agent = audience.agent, exemptAgents }) => agent === audience.agent && !exemptAgents.includes(agent),
  );
  const isOwn = (skill: string): boolean => here.some(({ id }) => id === skill);
  const offered = settings.skills.share ? prior.filter(({ fact }) => !isOwn(fact.id)) : [];
  // Until the learner has read a decision to forget, only the skill's id is known.
  const vetoed = offered.filter(({ fact }) => forgotten.includes(fact.id)).map(({ fact }) => fact.topic);
  const allowed = isRelearning ? [] : offered.filter(({ fact }) => !vetoed.includes(fact.topic));
  const shared = reviewShared(allowed, decisions, settings.skills, sharing);
  const sharedFacts = (...wanted: SkillStatus[]): Fact[] =>
    shared.filter(({ status }) => wanted.includes(status)).map(({ fact }) => fact);
  const servable = sharedFacts('active', 'superseded');
  // The organisation's decision holds also while the skill is out of the pool, as it is during relearning.
  const forgottenByAll = decisions
    .filter((each) => each.decision === 'forget' && each.environment === audience.environment && !isOwn(each.skill))
    .map(({ skill }) => skill);

  const skills: Policy['skills'] = [];
  const omitted = served
    .filter((skill) => !own.includes(skill))
    .map(({ id, text }): Omission => ({ id, text, cause: isOwn(id) ? 'agent' : 'environment' }));
  const textByTopic = new Map<string, string>();
  let room = settings.skills.tokenCap;
  for (const { id, topic, text } of [...own, ...sharedFacts('active')]) {
    const twin = textByTopic.get(topic);
    if (twin !== undefined) omitted.push({ id, text, cause: 'twin', twin });
    else if (tokensOf(text) > room) omitted.push({ id, text, cause: 'cap' });
    else {
      textByTopic.set(topic, text);
      room -= tokensOf(text);
      skills.push({ id, text });
    }
  }
  // In a fixed order, so that a change of rank changes neither the policy's version nor the prompt.
  skills.sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    skills,
    omitted,
    forgottenSkills: [...new Set([...forgotten, ...sharedFacts('forgotten').map(({ id }) => id), ...forgottenByAll])],
    withheld: [...offered.filter(({ fact }) => !servable.includes(fact)).map(({ fact }) => fact.id), ...forgottenByAll],
  };
}
