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

/** What the agents' present defaults would have saved by themselves, and what is left for us. */
export interface AgainstDefaults extends Pick<Estimate, 'usd' | 'pessimisticUsd'> {
  savedByDefaultsUsd: number;
}

/** A saving that only the user can have, since the adapter would have left the lever alone. */
export interface Advice {
  lever: string;
  text: string;
  usd: number;
}

export function emptyEstimate(): Estimate {
  return { usd: 0, pessimisticUsd: 0, byLever: {}, pessimisticByLever: {} };
}

/** Adds to `total` in place. */
export function addEstimate(total: Estimate, part: Estimate): void {
  total.usd += part.usd;
  total.pessimisticUsd += part.pessimisticUsd;
  for (const key of ['byLever', 'pessimisticByLever'] as const) {
    for (const [lever, usd] of Object.entries(part[key])) total[key][lever] = (total[key][lever] ?? 0) + usd;
  }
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
  return advisedRuns(simulation, values).map(({ turns, ...advice }) => ({
    ...advice,
    usd: savedUsd(task.turns, turns, pricing),
  }));
}
