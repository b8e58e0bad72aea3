import type { Digest, Turn } from '@economizer/contracts/digest';
import { priorGroup } from '@economizer/contracts/learner';
import type { Mode } from '@economizer/contracts/names';
import type { Settings } from '@economizer/contracts/settings';
import { addCosts, cheapestValue, priorOf, type ValueEvidence } from '@economizer/levers/evidence';
import { levers } from '@economizer/levers/registry';
import { comparableCost, type Pricing } from '@economizer/pricing/prices';
import type { Simulation } from '@economizer/simulation/simulation';
import { hasRoom, type LedgerPrior, type LedgerSection } from './state';

// Learns each lever's cheapest value, by simulating every task under each of its candidates.

/** One task's requests under each candidate of one lever. */
export interface Alternatives {
  lever: string;
  baseline: string;
  decay: number;
  turns: Map<string, readonly Turn[]>;
}

/** Leaves out the levers of which this task tells nothing. */
export function alternativesOf(task: Digest, simulation: Simulation, settings: Settings): Alternatives[] {
  return levers.flatMap(({ name: lever, learning }) => {
    const { candidates = [], decay = 1 } = learning?.(settings, task.mode) ?? {};
    const turns = new Map<string, readonly Turn[]>();
    for (const value of candidates) {
      const simulated = simulation.run({ values: { [lever]: value } });
      if (!simulated) return [];
      turns.set(value, simulated);
    }
    const differs = [...turns.values()].some((each) => each !== task.turns);
    return differs ? { lever, baseline: candidates[0] ?? '', decay, turns } : [];
  });
}

/** Older evidence decays only when a task is `isNew`, and not for a correction or for late history. */
export function addEvidence(
  { values }: LedgerSection,
  task: Digest,
  alternatives: readonly Alternatives[],
  { pricing, sign, isNew }: { pricing: Pricing; sign: 1 | -1; isNew: boolean },
): void {
  const group = priorGroup(task);
  for (const { lever, baseline, decay, turns } of hasRoom(values, group) ? alternatives : []) {
    const evidence = ((values[group] ??= {})[lever] ??= { tasks: 0, weight: 0, usd: {}, baseline });
    const usd = Object.fromEntries(Array.from(turns, ([value, each]) => [value, comparableCost(each, pricing)]));
    addCosts(evidence, usd, sign, isNew ? decay : 1);
  }
}

/** By lever, for those that have enough evidence. */
export function learnedValues(
  section: LedgerSection | undefined,
  scope: { agent: string; mode: Mode },
  settings: Settings,
  prior: LedgerPrior = {},
): Record<string, string | undefined> {
  const evidence = section?.values[priorGroup(scope)] ?? {};
  return Object.fromEntries(
    levers.map(({ name, learning }) => [
      name,
      learning && cheapestValue(learning(settings, scope.mode), evidence[name], prior[name]),
    ]),
  );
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
