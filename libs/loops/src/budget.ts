import type { LoopSettings, Strain } from '@economizer/contracts/loops';
import { type Histogram, percentileOf, sizeOf } from './histogram';

/** What a scope's successful runs were like. `repeatShare` is in percent. */
export type Successes = Record<'turns' | keyof Strain, Histogram>;

/** B = β · Q_p(turn counts of the successful runs). */
export function budgetOf({ turns }: Successes, settings: LoopSettings): number | null {
  if (sizeOf(turns) < settings.minSuccesses) return null;
  // Drops the noise of binary fractions, which could move a whole-number threshold by a turn.
  return Number((settings.margin * percentileOf(turns, settings.percentile)).toPrecision(12));
}

/** The counts of calls, edits and errors that mark a run as stuck: never those that successful runs commonly reach. */
export function stuckStrainOf(successes: Successes, settings: LoopSettings): Strain {
  const usual = (measure: keyof Strain): number => percentileOf(successes[measure], settings.percentile);
  return {
    calls: Math.max(settings.stuckCalls, usual('calls')),
    edits: Math.max(settings.stuckEdits, usual('edits')),
    errors: Math.max(settings.stuckErrors, usual('errors')),
    repeatShare: Math.max(settings.stuckRepeatShare, usual('repeatShare') / 100),
  };
}
