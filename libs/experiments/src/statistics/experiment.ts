import { addPaces, arrivalAt, type Pace } from './pace';
import { addRatio, emptyRatio, observation, type Ratio } from './ratio';

/** What the tasks of one conversation add up to. */
export interface Totals {
  tasks: number;
  unpricedTasks: number;
  interruptedTasks: number;
  usd: number;
  /** Paid beyond the read price for the prefix that conversations share. */
  coldUsd: number;
  /** Tasks with a reported outcome, and what those came to. */
  reported: number;
  solved: number;
  reportedUsd: number;
  reportedColdUsd: number;
}

/** One conversation, as one comparison counts it. */
export interface Observed extends Totals {
  since?: number;
  /** Spent before the lever's trigger, and so not part of `usd`. */
  untouchedUsd?: number;
  /** The trigger never came. */
  isUntouched?: boolean;
  /** Beyond the weight limit, and so not part of `usd`. */
  excessUsd?: number;
  awaitsOutcome?: boolean;
  /** Set where the conversation was given a lever on trial. */
  isOverridden?: boolean;
}

export interface Arm {
  /** Of the priced conversations, unweighted. */
  sums: {
    tasks: number;
    interruptedTasks: number;
    usd: number;
    awaitingOutcome: number;
    /** Conversations that passed the weight limit, and by how much: unweighted, and weighted as in `cost`. */
    limited: number;
    excessUsd: number;
    weightedExcessUsd: number;
  };
  cost: Ratio;
  costPerSolved: Ratio;
  success: Ratio;
}

export interface Experiment {
  treated: Arm;
  control: Arm;
  /** Our own model calls. The treated arm bears them all, whichever task they were made for. */
  ownUsd: number;
  /** Conversations that count for no cost, since one of their models had no price. */
  unpriced: number;
  /** What a lever's trigger leaves out of both arms: whole conversations, and all cost before it. */
  untouched: { conversations: number; usd: number };
  overrides: Overrides;
  /** Of the conversations that are compared. */
  pace?: Pace;
  /** Why earlier evidence was dropped. Of pooled experiments, the newest. */
  restart?: { at: number; reason: string };
}

/** Conversations that were given a lever, and those of them in which the person overrode it. */
export interface Overrides {
  given: number;
  overridden: number;
}

export interface Draw {
  treated: boolean;
  /** With which this arm was drawn. */
  probability: number;
}

function emptyArm(): Arm {
  const sums = {
    tasks: 0,
    interruptedTasks: 0,
    usd: 0,
    awaitingOutcome: 0,
    limited: 0,
    excessUsd: 0,
    weightedExcessUsd: 0,
  };
  return { sums, cost: emptyRatio(), costPerSolved: emptyRatio(), success: emptyRatio() };
}

export function emptyExperiment(): Experiment {
  const untouched = { conversations: 0, usd: 0 };
  return {
    treated: emptyArm(),
    control: emptyArm(),
    ownUsd: 0,
    unpriced: 0,
    untouched,
    overrides: { given: 0, overridden: 0 },
  };
}

/**
 * Adds a conversation, or takes it out. It is weighted by the probability of the arm that it did not get. That balances
 * repositories and periods with different control shares, and no claimed probability can give a weight above 1.
 */
export function countIn(experiment: Experiment, draw: Draw, seen: Observed, sign: 1 | -1 = 1): void {
  if (seen.tasks <= 0) return;
  if (seen.isOverridden !== undefined)
    addSums(experiment.overrides, { given: 1, overridden: Number(seen.isOverridden) }, sign);
  const weight = 1 - draw.probability;
  if (weight <= 0) return;
  experiment.untouched.usd += sign * (seen.untouchedUsd ?? 0);
  if (seen.isUntouched) {
    experiment.untouched.conversations += sign;
    return;
  }
  const arm = draw.treated ? experiment.treated : experiment.control;
  if (seen.reported > 0) addRatio(arm.success, observation(weight, seen.reported, seen.solved), sign);
  if (seen.unpricedTasks > 0) {
    experiment.unpriced += sign;
    return;
  }
  if (seen.since !== undefined) experiment.pace = addPaces(experiment.pace, arrivalAt(seen.since, sign));
  const { tasks, interruptedTasks, usd, excessUsd = 0, awaitsOutcome = false } = seen;
  const { sums } = arm;
  sums.tasks += sign * tasks;
  sums.interruptedTasks += sign * interruptedTasks;
  sums.usd += sign * usd;
  sums.awaitingOutcome += sign * Number(awaitsOutcome);
  sums.limited += sign * Number(excessUsd > 0);
  sums.excessUsd += sign * excessUsd;
  sums.weightedExcessUsd += sign * weight * excessUsd;
  addRatio(arm.cost, observation(weight, 1, usd, seen.coldUsd), sign);
  if (seen.reported > 0) {
    addRatio(arm.costPerSolved, observation(weight, seen.solved, seen.reportedUsd, seen.reportedColdUsd), sign);
  }
}

/** With `times`, the evidence as it would be had each conversation come so many times. */
export function pool(experiments: Iterable<Experiment>, times = 1): Experiment {
  const total = emptyExperiment();
  for (const { treated, control, ownUsd, unpriced, untouched, overrides, pace, restart } of experiments) {
    addArm(total.treated, treated, times);
    addArm(total.control, control, times);
    total.ownUsd += times * ownUsd;
    total.unpriced += times * unpriced;
    addSums(total.untouched, untouched, times);
    addSums(total.overrides, overrides, times);
    total.pace = addPaces(total.pace, pace);
    if (restart && restart.at >= (total.restart?.at ?? 0)) total.restart = restart;
  }
  return total;
}

function addArm(total: Arm, part: Arm, times: number): void {
  addSums(total.sums, part.sums, times);
  addRatio(total.cost, part.cost, times);
  addRatio(total.costPerSolved, part.costPerSolved, times);
  addRatio(total.success, part.success, times);
}

/** Adds to `total` in place. */
export function addSums<Key extends string>(
  total: Record<Key, number>,
  part: Record<NoInfer<Key>, number>,
  times: number,
): void {
  for (const key in total) total[key] += times * part[key];
}
