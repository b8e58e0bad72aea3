import type { Digest } from '@economizer/contracts/digest';
import { priorGroup } from '@economizer/contracts/learner';
import { leversChoosing } from '@economizer/levers/registry';
import { isMainRequest } from '@economizer/simulation/cache';
import { addPaces, arrivalAt, countAt, type Pace } from '../statistics/pace';

// An agent does not say which model is its default, so a change shows in the models that conversations open with.

/** The opening models of a comparison's first and latest conversations, in one repository with one agent and mode. */
export interface OpeningModels {
  agent: string;
  first: string[];
  latest: string[];
  /** Those that were usual before a restart. People who switch back and forth must not keep wiping the evidence. */
  former?: string[];
  pace?: Pace;
}

const kept = { first: 10, latest: 20, former: 20, groups: 12 };
/** A model has taken over where it had less than this share of the first conversations, and the others now have. */
const minorShare = 0.25;

const shareIn = (models: string[], model: string): number =>
  models.filter((each) => each === model).length / models.length;

export function noteOpeningModel(byGroup: Record<string, OpeningModels>, task: Digest, since: number): void {
  const model = task.turns.find(isMainRequest)?.model;
  const { applied, skipped = {} } = task.assignment ?? {};
  const byUser = Object.keys(skipped).filter((lever) => skipped[lever] === 'chosen-by-user');
  const isChosen = leversChoosing('model', [...Object.keys(applied?.values ?? {}), ...byUser]).length > 0;
  const group = priorGroup(task);
  if (!model || isChosen || (!(group in byGroup) && Object.keys(byGroup).length >= kept.groups)) return;
  const models = (byGroup[group] ??= { agent: task.agent, first: [], latest: [] });
  if (models.first.length < kept.first) models.first.push(model);
  else models.latest = [...models.latest, model].slice(-kept.latest);
  models.pace = addPaces(models.pace, arrivalAt(since));
}

/** From now on, a change is one from the latest models. */
export function restartModels(groups: readonly OpeningModels[]): void {
  for (const group of groups) {
    const { first, latest, former = [] } = group;
    const usual = first.filter((model) => shareIn(first, model) >= minorShare);
    group.former = [...new Set([...former, ...usual])].slice(-kept.former);
    Object.assign(group, { first: [...first, ...latest].slice(-kept.first), latest: [] });
  }
}

/** Says so where a new model has taken over an agent that does more than a minor share of the recent work. */
export function modelChangeIn(groups: readonly OpeningModels[]): string | undefined {
  const newest = groups.reduce((at, { pace }) => Math.max(at, pace?.at ?? 0), 0);
  const weightOf = ({ pace }: OpeningModels): number => (pace ? countAt(pace, newest) : 0);
  const sum = (some: readonly OpeningModels[], of: (group: OpeningModels) => number): number =>
    some.reduce((total, group) => total + of(group), 0);

  for (const agent of new Set(groups.map((group) => group.agent))) {
    const own = groups.filter((group) => group.agent === agent && group.latest.length > 0);
    const weight = sum(own, weightOf);
    if (sum(own, ({ latest }) => latest.length) < kept.latest || weight < minorShare * sum(groups, weightOf)) continue;
    for (const model of new Set(own.flatMap(({ latest }) => latest))) {
      const newIn = own.filter(({ first, former }) => shareIn(first, model) < minorShare && !former?.includes(model));
      if (sum(newIn, (group) => weightOf(group) * shareIn(group.latest, model)) > (1 - minorShare) * weight)
        return `The usual model of ${agent} has changed to ${model}, so the evidence started again.`;
    }
  }
  return undefined;
}
