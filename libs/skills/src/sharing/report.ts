import type { SharedSkillRow } from '@economizer/contracts/api/skills';
import type { SkillSettings } from '@economizer/contracts/skills';
import type { EvaluatorState } from '../evaluator';
import { review, type Reviewed } from '../lifecycle/review';
import { newSkill } from '../lifecycle/skill';
import { nowhere, reaches } from '../lifecycle/reach';
import type { SharedSkill } from './pool';
import { type ReviewedShared, reviewShared, type SharedDecisions } from './review';
import { sharingSectionOf } from './section';

/** What the organisation shares today. */
export interface Sharing {
  skillsIn(environment: string): readonly SharedSkill[] | undefined;
  decisions: SharedDecisions;
}

/** A repository's skills, with the shared ones of the environments that it has run in. */
export function reviewWithShared(state: EvaluatorState, settings: SkillSettings, sharing?: Sharing): Reviewed[] {
  const all = review(state.skills, state.decisions, settings);
  if (!sharing || !settings.share) return all;
  const section = sharingSectionOf(all, state.environments);
  const served = all.filter(({ status }) => status === 'active');

  const add = ({ fact, environment, since, status, holds }: ReviewedShared): void => {
    const isOwnServed = served.some(
      ({ skill, reach }) => skill.fact.topic === fact.topic && reaches(reach, environment),
    );
    const at = all.findIndex(({ skill }) => skill.fact.id === fact.id);
    const known = all[at];
    if (isOwnServed || (known?.status === 'active' && status !== 'active')) return;
    // A fact that waits for its own reasons is other repositories' evidence, until this one has shown it too.
    if (status !== 'active' && (status !== 'waiting' || (!known && holds[0] !== 'approval-required'))) return;
    const before = known?.status === status ? known.reach : nowhere;
    const others = before.exceptions.filter((each) => each !== environment);
    const reach = { ...before, exceptions: before.named ? others : [...others, environment] };
    const skill = known?.skill ?? newSkill(fact, since);
    all[at < 0 ? all.length : at] = { skill, status, decision: known?.decision, holds, reach, shared: true };
  };
  for (const environment of section.environments) {
    reviewShared(sharing.skillsIn(environment) ?? [], sharing.decisions, settings, section).forEach(add);
  }
  return all;
}

/** `covers` says which repositories the reader may know of. */
export function sharedRowOf(skill: ReviewedShared, covers: (repo: string) => boolean): SharedSkillRow {
  const { fact, environment, status, since, approved, holds } = skill;
  const [confirmedIn, disputedIn] = [skill.confirming.filter(covers), skill.disputing.filter(covers)];
  return { id: fact.id, text: fact.text, environment, status, since, approved, holds, confirmedIn, disputedIn };
}
