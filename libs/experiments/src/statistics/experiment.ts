import { addRatio, emptyRatio, observation, type Ratio } from './ratio';

/** What the tasks of one conversation add up to. */
export interface Totals {
  tasks: number;
  unpricedTasks: number;
  usd: number;
  /** Paid beyond the read price for the prefix that conversations share. */
  coldUsd: number;
  /** Tasks with a reported outcome, and what those came to. */
  reported: number;
  solved: number;
  reportedUsd: number;
  reportedColdUsd: number;
}

interface Arm {
  /** Of the priced conversations, unweighted. */
  tasks: number;
  usd: number;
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
}

export interface Draw {
  treated: boolean;
  /** With which this arm was drawn. */
  probability: number;
}

export function emptyExperiment(): Experiment {
  const arm = (): Arm => ({ tasks: 0, usd: 0, cost: emptyRatio(), costPerSolved: emptyRatio(), success: emptyRatio() });
  return { treated: arm(), control: arm(), ownUsd: 0, unpriced: 0 };
}

/**
 * Adds a conversation, or takes it out. It is weighted by the probability of the arm that it did not get. That balances
 * repositories and periods with different control shares, and no claimed probability can give a weight above 1.
 */
export function countIn(experiment: Experiment, draw: Draw, totals: Totals, sign: 1 | -1 = 1): void {
  const weight = 1 - draw.probability;
  if (weight <= 0 || totals.tasks <= 0) return;
  const arm = draw.treated ? experiment.treated : experiment.control;
  if (totals.reported > 0) addRatio(arm.success, observation(weight, totals.reported, totals.solved), sign);
  if (totals.unpricedTasks > 0) {
    experiment.unpriced += sign;
    return;
  }
  arm.tasks += sign * totals.tasks;
  arm.usd += sign * totals.usd;
  addRatio(arm.cost, observation(weight, 1, totals.usd, totals.coldUsd), sign);
  if (totals.reported > 0) {
    addRatio(arm.costPerSolved, observation(weight, totals.solved, totals.reportedUsd, totals.reportedColdUsd), sign);
  }
}

export function pool(experiments: Iterable<Experiment>): Experiment {
  const total = emptyExperiment();
  for (const { treated, control, ownUsd, unpriced } of experiments) {
    addArm(total.treated, treated);
    addArm(total.control, control);
    total.ownUsd += ownUsd;
    total.unpriced += unpriced;
  }
  return total;
}

function addArm(total: Arm, part: Arm): void {
  total.tasks += part.tasks;
  total.usd += part.usd;
  addRatio(total.cost, part.cost, 1);
  addRatio(total.costPerSolved, part.costPerSolved, 1);
  addRatio(total.success, part.success, 1);
}
