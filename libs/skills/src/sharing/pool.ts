import type { StreamEvent } from '@economizer/contracts/events';
import type { Hold } from '@economizer/contracts/skills';
import type { Fact } from '../fact';
import { codeSpansOf, wordsOf } from '../model/likeness';
import { type Corroboration, mergeCorroboration } from '../safety/corroboration';
import type { SkillSection } from '../serve';

/** How many repositories must confirm a fact, and how many more for each one that disputes it. */
const repositoriesNeeded = 3;
const maxPerEnvironment = 24;

/** A fact that several repositories showed in one environment. */
export interface SharedSkill {
  fact: Fact;
  environment: string;
  since: number;
  holds: Hold[];
  /** The repositories that confirm it, and those that dispute it. Only a token that covers one may see it. */
  confirming: string[];
  disputing: string[];
}

interface Candidate extends Omit<SharedSkill, 'holds'> {
  corroboration: Corroboration;
}

export const environmentGroup = (environment = ''): string => `environment:${environment}`;

/** The shared facts that a task tests: those it was given, and the others about the same failures. */
export function factsTestedBy(shared: readonly SharedSkill[], given: readonly string[]): Fact[] {
  const facts = shared.map(({ fact }) => fact);
  const topics = facts.filter(({ id }) => given.includes(id)).map(({ topic }) => topic);
  return facts.filter(({ topic }) => topics.includes(topic));
}

/** Makes a repository track a shared fact, so that its own tasks test it. */
export function adoptionOf(fact: Fact): StreamEvent {
  return { type: 'prior-adopted', learner: 'detector-evaluator', group: fact.id, prior: fact };
}

function namesAny({ text }: Fact, repos: readonly string[]): boolean {
  const spaced = (words: string): string => ` ${wordsOf(words).join(' ')} `;
  const quoted = spaced(codeSpansOf(text).join(' '));
  return repos.some((repo) => quoted.includes(spaced(repo.slice(repo.lastIndexOf('/') + 1))));
}

function candidatesIn(sections: readonly SkillSection[], repos: readonly string[]): Candidate[] {
  const candidates = new Map<string, Candidate>();
  repos.forEach((repo, at) => {
    for (const { fact, since, results } of sections[at]?.sharing?.facts ?? []) {
      for (const { environment, result, corroboration } of results) {
        const key = `${fact.id} ${environment}`;
        const empty = { corroboration: null, confirming: [], disputing: [] };
        const each: Candidate = candidates.get(key) ?? { fact, environment, since, ...empty };
        candidates.set(key, each);
        if (result === 'disputed') each.disputing.push(repo);
        if (result !== 'confirmed') continue;
        each.confirming.push(repo);
        each.since = Math.min(each.since, since);
        each.corroboration = mergeCorroboration(each.corroboration, corroboration);
      }
    }
  });
  return [...candidates.values()];
}

/** Facts with a remedy come first, and then those that more repositories confirm. */
function byScore(a: Candidate, b: Candidate): number {
  const noRemedy = Number(a.fact.noRemedy ?? 0) - Number(b.fact.noRemedy ?? 0);
  return noRemedy || b.confirming.length - a.confirming.length || (a.fact.id < b.fact.id ? -1 : 1);
}

/** The shared skills of each environment, best first. `repos` names the repository of each section. */
export function poolSharedSkills(
  sections: readonly SkillSection[],
  repos: readonly string[],
): [string, SharedSkill[]][] {
  const groups = new Map<string, SharedSkill[]>();
  const confirmed = candidatesIn(sections, repos).filter(
    ({ fact, confirming, disputing }) =>
      confirming.length >= repositoriesNeeded * (1 + disputing.length) && !namesAny(fact, confirming),
  );
  for (const { corroboration, ...skill } of confirmed.sort(byScore)) {
    const holds: Hold[] = corroboration === true ? [...skill.fact.holds] : ['one-actor', ...skill.fact.holds];
    if (skill.fact.shareable !== 'missing-program') holds.push('shared');
    const group = environmentGroup(skill.environment);
    groups.set(group, [...(groups.get(group) ?? []), { ...skill, holds }].slice(0, maxPerEnvironment));
  }
  return [...groups];
}
