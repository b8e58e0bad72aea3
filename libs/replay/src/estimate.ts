import { advisedRuns } from '@economizer/ledger/books/alternatives';
import { applicableValues } from '@economizer/levers/applicable';
import { savedUsd } from '@economizer/pricing/prices';
import type { Scenario, Simulation, Stage } from '@economizer/simulation/simulation';

/** What some levers save together, and each one's part of that. Signed. Task success is not in it. */
export interface Estimate {
  usd: number;
  pessimisticUsd: number;
  /** `skills` is only what their text costs. */
  byLever: Record<string, number>;
  pessimisticByLever: Record<string, number>;
}

/** What the preset `lean` would have saved, whichever preset was replayed. */
export interface LeanResult extends Estimate {
  /** What the agents' present defaults would have saved by themselves, and what is left for us. */
  againstDefaults: { savedByDefaultsUsd: number; usd: number; pessimisticUsd: number };
}

/** A saving that only the user can have, since the adapter would have left the lever alone. */
export interface Advice {
  text: string;
  usd: number;
}

export function emptyEstimate(): Estimate {
  return { usd: 0, pessimisticUsd: 0, byLever: {}, pessimisticByLever: {} };
}

export function addTo(sums: Partial<Record<string, number>>, key: string, amount: number): void {
  sums[key] = (sums[key] ?? 0) + amount;
}

/** Adds to `total` in place. */
export function addEstimate(total: Estimate, part: Estimate): void {
  total.usd += part.usd;
  total.pessimisticUsd += part.pessimisticUsd;
  for (const [lever, usd] of Object.entries(part.byLever)) addTo(total.byLever, lever, usd);
  for (const [lever, usd] of Object.entries(part.pessimisticByLever)) addTo(total.pessimisticByLever, lever, usd);
}

export function addLean(total: LeanResult, lean: Estimate, byDefaults: Estimate): void {
  addEstimate(total, lean);
  total.againstDefaults.savedByDefaultsUsd += byDefaults.usd;
  total.againstDefaults.usd += lean.usd - byDefaults.usd;
  total.againstDefaults.pessimisticUsd += lean.pessimisticUsd - byDefaults.pessimisticUsd;
}

/** Counts only the values that a live adapter could have applied. */
export function estimateOf(
  simulation: Simulation,
  name: string,
  scenario: Partial<Scenario>,
): Estimate & { stages: Stage[] } {
  const { recorded } = simulation;
  const values = applicableValues(scenario.values ?? {}, recorded);
  const partsOf = (stages: Stage[]): Record<string, number> =>
    Object.fromEntries(stages.map(({ lever, before, after }) => [lever, savedUsd(before, after, recorded.pricing)]));
  const stages = simulation.stages(name, { ...scenario, values });
  const byLever = partsOf(stages);
  const pessimisticByLever = partsOf(simulation.stages(name, { ...scenario, values, isPessimistic: true }));
  const sum = (parts: Record<string, number>): number => Object.values(parts).reduce((all, usd) => all + usd, 0);
  return { usd: sum(byLever), pessimisticUsd: sum(pessimisticByLever), byLever, pessimisticByLever, stages };
}

export function adviceOf(simulation: Simulation, values: Record<string, string>): Advice[] {
  const { task, pricing } = simulation.recorded;
  return advisedRuns(simulation, values).map(({ text, turns }) => ({
    text,
    usd: savedUsd(task.turns, turns, pricing),
  }));
}
