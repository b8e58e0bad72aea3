import type { Turn } from '@economizer/contracts/digest';
import { adviceOn, defaultValues } from '@economizer/levers/applicable';
import type { Simulation } from '@economizer/simulation/simulation';

/**
 * The present defaults of the task's agent, for the levers in `values` that we had not set. History may be older than
 * those, as with Claude Code's compaction at 367k, and what they save is not ours to claim.
 */
export function defaultsFor(
  { recorded }: Simulation,
  values: Record<string, string | undefined>,
): Record<string, string> {
  const applied = recorded.task.assignment?.applied.values ?? {};
  return Object.fromEntries(
    Object.entries(defaultValues(recorded)).filter(([lever]) => values[lever] !== undefined && !applied[lever]),
  );
}

/** The task under each value that the adapter would have left to the user. */
export function advisedRuns(
  simulation: Simulation,
  values: Record<string, string | undefined>,
): { lever: string; text: string; turns: readonly Turn[] }[] {
  return Object.entries(values).flatMap(([lever, value]) => {
    const text = value && adviceOn(lever, simulation.recorded);
    const turns = text && simulation.run(`advice on ${lever}`, { values: { [lever]: value } });
    return turns ? { lever, text, turns } : [];
  });
}
