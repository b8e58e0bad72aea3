import type { Serving } from '@economizer/contracts/learner';
import type { Policy } from '@economizer/contracts/policy';
import type { Hold } from '@economizer/contracts/skills';
import { tokensOf } from './fact';
import { type Reach, reaches } from './lifecycle/reach';
import type { Reviewed, Ruling } from './lifecycle/review';

/** Conversations do not outlive this many decisions to forget. */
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
  /** Those worth most first. */
  served: ServedSkill[];
  waiting: { id: string; text: string; holds: Hold[]; since: number }[];
  forgotten: string[];
}

export function sectionOf(reviewed: readonly Reviewed[], rulings: readonly Ruling[]): SkillSection {
  const section: SkillSection = { served: [], waiting: [], forgotten: [] };
  const forgotten = rulings.filter(({ state }) => state === 'forgotten').map(({ skill }) => skill);
  for (const { skill, status, ruling, holds, reach } of reviewed) {
    const { id, topic, text, agent } = skill.fact;
    const exemptAgents = ruling === 'pinned' ? [] : skill.exemptAgents;
    if (status === 'active') section.served.push({ id, topic, text, reach, ...(agent && { agent }), exemptAgents });
    else if (status === 'waiting') section.waiting.push({ id, text, holds, since: skill.since });
    else if (status === 'forgotten' && ruling !== 'forgotten') forgotten.push(id);
  }
  section.forgotten = forgotten.slice(-withdrawalsKept).sort();
  return section;
}

/** The skills for an audience: one for each topic, and under the token cap those worth most. */
export function serveSkills(
  section: SkillSection | undefined,
  { audience, settings }: Pick<Serving, 'audience' | 'settings'>,
): Pick<Policy, 'skills' | 'forgottenSkills'> {
  const skills: Policy['skills'] = [];
  const topics = new Set<string>();
  let room = settings.skills.tokenCap;
  for (const { id, topic, text, reach, agent = audience.agent, exemptAgents } of section?.served ?? []) {
    if (agent !== audience.agent || exemptAgents.includes(agent) || !reaches(reach, audience.environment)) continue;
    if (topics.has(topic) || tokensOf(text) > room) continue;
    topics.add(topic);
    room -= tokensOf(text);
    skills.push({ id, text });
  }
  // In a fixed order, so that a change of rank changes neither the policy's version nor the prompt.
  skills.sort((a, b) => (a.id < b.id ? -1 : 1));
  return { skills, forgottenSkills: section?.forgotten ?? [] };
}
