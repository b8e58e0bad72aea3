import type { Recorded } from '@economizer/contracts/events';
import type { Finding, Ruling } from '@economizer/contracts/ledger';
import type { Mode } from '@economizer/contracts/names';
import type { OutcomeSchedule } from './outcomes/schedule';
import type { OverridesByLever } from './overrides';
import { emptyExperiment, type Experiment, pool } from './statistics/experiment';
import type { UsualCost } from './statistics/weight-limit';
import { type OpeningModels, restartModels } from './trials/models';
import type { TrialRecord } from './trials/record';

/** What one repository has measured, and the decisions that this has caused. */
export interface ExperimentSection {
  /** The policy against the control group, since a fallback was last lifted. */
  control: Experiment;
  /** Counts the fallbacks that were lifted, and keeps the evidence from before the last. */
  lifted?: { count: number; at: number; control: Experiment };
  /** By `priorGroup`. */
  models: Record<string, OpeningModels>;
  /** How often a change of model has made the control group's evidence start again. */
  restarts: number;
  fallback?: Finding & { at: number };
  usualCost: Partial<Record<Mode, UsualCost>>;
  overrides: OverridesByLever;
  outcomes: OutcomeSchedule;
  trials: TrialRecord[];
  rulings: (Ruling & { at: number })[];
}

/** A trial's variants are few, so this covers the last dozen trials at least. */
const rulingsKept = 100;

export function emptyExperimentSection(): ExperimentSection {
  const outcomes = { hours: [], changedAt: 0 };
  return {
    control: emptyExperiment(),
    models: {},
    restarts: 0,
    usualCost: {},
    overrides: {},
    outcomes,
    trials: [],
    rulings: [],
  };
}

/** All that these repositories have measured, before and after any fallback. */
export function pooledControl(sections: readonly ExperimentSection[]): Experiment {
  return pool(sections.flatMap(({ control, lifted }) => (lifted ? [lifted.control, control] : control)));
}

/** What was measured on another model says little of this one. */
export function restartControl(section: ExperimentSection, restart: Experiment['restart']): void {
  section.restarts++;
  restartModels(Object.values(section.models));
  section.control = { ...emptyExperiment(), restart };
  if (section.lifted) section.lifted.control = emptyExperiment();
}

/**
 * Applies a fallback, its lifting or a ruling on a trial, and says what changed. Replicas may decide at the same moment,
 * so a decision that no longer fits changes nothing.
 */
export function applyDecision(section: ExperimentSection, { event, at }: Recorded): string | undefined {
  const lifts = section.lifted?.count ?? 0;
  if (event.type === 'variant-ruled') {
    const { variant, outcome, reason, evidence } = event;
    if (section.rulings.some((ruling) => ruling.variant === variant && ruling.outcome === outcome)) return undefined;
    section.rulings = [...section.rulings, { variant, outcome, reason, evidence, at }].slice(-rulingsKept);
    return `Trial ${variant} was ${outcome === 'harmed' ? 'rolled back' : 'promoted'} in this repository. ${reason}`;
  }
  if (event.type === 'fallback-started' && !section.fallback && event.round === lifts) {
    section.fallback = { reason: event.reason, evidence: event.evidence, at };
    return `Fell back to the agent's defaults. ${event.reason}`;
  }
  if (event.type === 'fallback-lifted' && section.fallback) {
    section.lifted = { count: lifts + 1, at, control: pooledControl([section]) };
    section.control = emptyExperiment();
    delete section.fallback;
    return 'The fallback was lifted. The policy applies again, and is judged on new conversations.';
  }
  return undefined;
}
