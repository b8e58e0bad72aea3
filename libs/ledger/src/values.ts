import type { Digest } from '@economizer/contracts/digest';
import { priorGroup } from '@economizer/contracts/learner';
import type { Mode } from '@economizer/contracts/names';
import type { Settings } from '@economizer/contracts/settings';
import { wouldApply } from '@economizer/levers/applicable';
import {
  addCosts,
  cheapestCandidate,
  priorOf,
  splitCandidate,
  type ValueEvidence,
  withPairs,
} from '@economizer/levers/evidence';
import { type Learning, type Lever, none } from '@economizer/levers/lever';
import { levers } from '@economizer/levers/registry';
import { comparableCost } from '@economizer/pricing/prices';
import type { Simulation } from '@economizer/simulation/simulation';
import { hasRoom, type LedgerPrior, type LedgerSection } from './state';

// Learns each lever's cheapest value, by simulating every task under each of its candidates.

/** By lever. */
export type Values = Record<string, string | undefined>;

/** Every task asks several times, and settings seldom change. */
const learnings = new WeakMap<Settings, Map<string, Learning<string> | undefined>>();

function learningOf(lever: Lever, settings: Settings, mode: Mode): Learning<string> | undefined {
  const known = learnings.get(settings) ?? new Map<string, Learning<string> | undefined>();
  const key = `${mode} ${lever.name}`;
  if (!known.has(key))
    learnings.set(settings, known.set(key, lever.learning && withPairs(lever.learning(settings, mode))));
  return known.get(key);
}

interface Addition {
  simulation: Simulation;
  settings: Settings;
  /** What had been learned before this task. */
  learned: Values;
  sign: 1 | -1;
  /** Older evidence decays only for a new task, and not for a correction or for late history. */
  isNew: boolean;
}

/** An estimated cost counts halfway between its expected and its pessimistic case, so that a choice must do well in both. */
export function addEvidence(
  { values }: LedgerSection,
  task: Digest,
  { simulation, settings, learned, sign, isNew }: Addition,
): void {
  const group = priorGroup(task);
  if (!hasRoom(values, group)) return;
  const { recorded } = simulation;
  const recordedUsd = comparableCost(task.turns, recorded.pricing);

  for (const lever of levers) {
    const learning = learningOf(lever, settings, task.mode);
    if (!learning || !lever.agents[task.agent]) continue;
    const { candidates, onTopOf = [], jointWith } = learning;
    const given = Object.fromEntries(
      onTopOf.filter((other) => wouldApply(other, recorded)).map((other) => [other, learned[other]]),
    );
    const partner = jointWith && wouldApply(jointWith.lever, recorded) ? jointWith.lever : undefined;
    const known = new Map<string, number | undefined>();
    const costOf = (candidate: string): number | undefined => {
      const { value, partnerValue } = splitCandidate(candidate);
      const name = `${lever.name}=${partner ? candidate : value}`;
      if (known.has(name)) return known.get(name);
      const chosen = { ...given, ...(partner && { [partner]: partnerValue }), [lever.name]: value };
      const costs = (lever.isEstimated ? [false, true] : [false]).map((isPessimistic) => {
        const turns = simulation.run(name, { values: chosen, isPessimistic });
        return turns && (turns === task.turns ? recordedUsd : comparableCost(turns, recorded.pricing));
      });
      const mean = costs.every((usd) => usd !== undefined)
        ? costs.reduce((sum, usd) => sum + usd) / costs.length
        : undefined;
      return known.set(name, mean).get(name);
    };
    const costs = candidates.map(costOf);
    // A task that costs the same under every value tells nothing.
    if (costs.includes(undefined) || costs.every((usd) => usd === costs[0])) continue;
    const evidence = ((values[group] ??= {})[lever.name] ??= {
      tasks: 0,
      weight: 0,
      usd: {},
      baseline: candidates[0] ?? '',
    });
    addCosts(
      evidence,
      Object.fromEntries(candidates.map((each, index) => [each, costs[index] ?? 0])),
      sign,
      isNew ? learning.decay : 1,
    );
  }
}

export function addUse({ use }: LedgerSection, task: Digest): void {
  const group = priorGroup(task);
  if (!hasRoom(use, group)) return;
  for (const { name, fromUse, agents } of levers) {
    const state = agents[task.agent] && fromUse?.observe(use[group]?.[name], task);
    if (state !== undefined) (use[group] ??= {})[name] = state;
  }
}

/** A value that was learned together with another lever's sets that one too, if its own lever `isOn`. */
export function learnedValues(
  section: LedgerSection | undefined,
  scope: { agent: string; mode: Mode },
  settings: Settings,
  { prior = {}, isOn }: { prior?: LedgerPrior; isOn: (lever: string) => boolean },
): Values {
  const evidence = section?.values[priorGroup(scope)] ?? {};
  const values: Values = {};
  for (const lever of levers) {
    const { name, fromUse } = lever;
    const use = section?.use[priorGroup(scope)]?.[name];
    if (fromUse && use !== undefined) values[name] = fromUse.value(use, settings);
    const learning = learningOf(lever, settings, scope.mode);
    if (!learning) continue;
    const cheapest = cheapestCandidate(learning, evidence[name], prior[name]);
    const { value, partnerValue } = cheapest === undefined ? { value: learning.start } : splitCandidate(cheapest);
    values[name] = value === none ? undefined : value;
    const partner = learning.jointWith?.lever;
    // The partner's own value may add to the joint one, as the lifetime for subagents does.
    if (partner && partnerValue && isOn(name) && values[partner]?.startsWith(partnerValue) === false)
      values[partner] = partnerValue;
  }
  return values;
}

export function poolValues(sections: readonly LedgerSection[]): [group: string, prior: LedgerPrior][] {
  const groups = new Map<string, Record<string, ValueEvidence[]>>();
  for (const [group, byLever] of sections.flatMap(({ values }) => Object.entries(values))) {
    const pooled = groups.get(group) ?? {};
    groups.set(group, pooled);
    for (const [lever, evidence] of Object.entries(byLever)) (pooled[lever] ??= []).push(evidence);
  }
  return Array.from(groups, ([group, pooled]) => [
    group,
    Object.fromEntries(Object.entries(pooled).map(([lever, repositories]) => [lever, priorOf(repositories)])),
  ]);
}
