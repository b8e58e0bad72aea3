import type { Plan } from '@economizer/contracts/api/plan';
import type { Estimated, Misses } from '@economizer/contracts/api/savings';
import { cacheFields } from '@economizer/contracts/cache-fields';
import type { Digest } from '@economizer/contracts/digest';
import { countGaps, type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import type { Mode } from '@economizer/contracts/names';
import type { Preset } from '@economizer/contracts/settings';
import type { Unpriced } from '@economizer/contracts/prices';
import type { SkillStatus } from '@economizer/contracts/skills';
import { estimatedPart } from '@economizer/ledger/reports/estimated';
import { levers } from '@economizer/levers/registry';
import { checkOf, type PriceCheck, PriceChecks } from '@economizer/pricing/notes';
import { costOf, type Pricing } from '@economizer/pricing/prices';
import { addUsage, noUsage, reportedTokens, type Tokens } from '@economizer/pricing/usage';
import type { FileProblem } from '@economizer/traces/history/files';
import { addEstimate, addLean, addTo, emptyEstimate, type Estimate, type LeanResult } from './estimate';
import type { TaskEffect } from './task';

/** Counts of tasks, unless the name says otherwise. */
const noCounts = {
  tasks: 0,
  requests: 0,
  /** They are in no dollar figure. */
  unpricedRequests: 0,
  resolvedRuns: 0,
  /** Their outcome came from a label; the others' was inferred. */
  labelledRuns: 0,
  runsRedirected: 0,
  runsStopped: 0,
  resolvedRunsRedirected: 0,
  resolvedRunsStopped: 0,
  /** Prompt tokens that masks would have taken from the requests. */
  tokensPruned: 0,
  tasksNeedingMaskedTool: 0,
  tasksExercisingSkill: 0,
  tasksContradictingSkill: 0,
  /** Turns that ran into a failure that a served skill warns of. */
  turnsSpared: 0,
};

export type Basis = 'computed' | 'estimated' | 'upper bound';

/** Every lever that a replay can say something about. */
export const basis: Readonly<Record<string, Basis>> = {
  tools: 'computed',
  ...Object.fromEntries(
    levers
      .filter((lever) => lever.simulate)
      .map(({ name, isEstimated }) => [name, isEstimated ? 'estimated' : 'computed']),
  ),
  skills: 'upper bound',
  loops: 'upper bound',
};

export type Totals = typeof noCounts &
  ReturnType<typeof cacheFields.replay> & {
    /** By lever: the tasks that would have cost more, and those whose trace does not tell what it would have saved. */
    tasksDearer: Record<string, number>;
    tasksUnknown: Record<string, number>;
    /** Nothing says which tools they were offered. */
    tasksWithoutCatalog: number;
    tokens: Tokens;
    /** The part of the cost that is the agent's own figure, for models with no known price. */
    reportedUsd: number;
    /** Null is unknown, here and below. */
    costUsd: number | null;
    savedUsd: Record<string, number | null>;
    /** All of the preset's levers together, without the upper bounds. */
    estimate: Estimate;
  };

export interface ReplayedSkill {
  id: string;
  text: string;
  /** After the last task. */
  status: SkillStatus;
  /** The number of the repository's first task that would have been given it. */
  servedFromTask: number | null;
  tasksServed: number;
  turnsSpared: number;
  tasksContradicting: number;
}

/** What the next task would get. */
export interface ReplayedPolicy extends ReturnType<typeof cacheFields.policy> {
  agent: string;
  mode: Mode;
  maskedTools: string[];
  turnBudget: number | null;
  values: Record<string, string>;
}

export interface RepoResult extends Totals {
  repo: string;
  skills: ReplayedSkill[];
  policies: ReplayedPolicy[];
  /** Masked tools that recorded runs called. */
  missedTools: string[];
}

/** The saving so far, after so many tasks. */
export interface CurvePoint {
  tasks: number;
  computedUsd: number;
  estimatedUsd: number;
  /** The pessimistic case of `estimatedUsd`. */
  pessimisticUsd: number;
  upperBoundUsd: number;
}

export interface Replayed extends Totals {
  plan: Plan;
  misses: Misses;
  preset: Preset;
  lean: LeanResult;
  basis: typeof basis;
  /** Of conversations. Live, these run without any lever; the savings here do not leave them out. */
  controlShare: number;
  agents: string[];
  unpricedModels: string[];
  unpriced: Unpriced[];
  /** What else is known to be missing or approximate in the totals. */
  notes: string[];
  /** The costliest first. */
  repos: RepoResult[];
  curve: CurvePoint[];
}

export interface ReplayResult extends Replayed {
  /** The `--catalog` and `--prices` given. */
  catalog?: string;
  prices?: string;
  skipped: FileProblem[];
  warnings: FileProblem[];
}

const zeroByLever = (): Record<string, number> => Object.fromEntries(Object.keys(basis).map((lever) => [lever, 0]));

/** Adds up tasks. */
export class Tally {
  readonly savedUsd = zeroByLever();
  private readonly tasksDearer = zeroByLever();
  private readonly tasksUnknown = zeroByLever();
  private readonly checks = new PriceChecks();
  private readonly gaps: GapCounts = {};
  private readonly counts = { ...noCounts };
  private readonly usage = noUsage();
  readonly estimate = emptyEstimate();
  readonly lean: LeanResult = {
    ...emptyEstimate(),
    againstDefaults: { savedByDefaultsUsd: 0, usd: 0, pessimisticUsd: 0 },
  };
  private costUsd = 0;

  /** `costs` are those of the task's turns. */
  add(task: Digest, costs: readonly TurnCost[], effect: TaskEffect): void {
    const { counts } = this;
    countGaps(this.gaps, task.gaps);
    task.turns.forEach(({ usage, requests = 1 }, index) => {
      const cost = costs[index]?.usd ?? null;
      this.costUsd += cost ?? 0;
      counts.requests += requests;
      if (cost === null) counts.unpricedRequests += requests;
      this.checks.add(costs[index]?.check);
      addUsage(this.usage, usage);
    });
    const { savedUsd, skills, redirected, stopped } = effect;
    for (const [lever, usd] of Object.entries(savedUsd)) {
      addTo(this.savedUsd, lever, usd ?? 0);
      addTo(this.tasksDearer, lever, Number((usd ?? 0) < 0));
      addTo(this.tasksUnknown, lever, Number(usd === null));
    }

    addEstimate(this.estimate, effect.estimate);
    addLean(this.lean, effect.lean, effect.byDefaults);

    const resolved = task.outcome.success;
    counts.tasks += 1;
    counts.resolvedRuns += Number(resolved);
    counts.labelledRuns += Number(task.outcome.source === 'reported');
    counts.runsRedirected += Number(redirected);
    counts.runsStopped += Number(stopped);
    counts.resolvedRunsRedirected += Number(resolved && redirected);
    counts.resolvedRunsStopped += Number(resolved && stopped);
    counts.tokensPruned += effect.tokensPruned;
    counts.tasksNeedingMaskedTool += Number(effect.missedTools.length > 0);
    counts.tasksExercisingSkill += Number(skills.some(({ exercised }) => exercised));
    counts.tasksContradictingSkill += Number(skills.some(({ contradicted }) => contradicted));
    counts.turnsSpared += skills.reduce((sum, { sparedTurns }) => sum + sparedTurns, 0);
  }

  caveats(): Pick<Replayed, 'unpriced' | 'unpricedModels' | 'notes'> {
    const unpriced = this.checks.unpriced();
    const unpricedModels = [...new Set(unpriced.map(({ model }) => model))].sort();
    return { unpriced, unpricedModels, notes: [...gapNotes(this.gaps), ...this.checks.notes()] };
  }

  totals(): Totals {
    const { counts, tasksDearer, tasksUnknown } = this;
    const isUnpriced = this.costUsd === 0 && counts.unpricedRequests > 0;
    const known = ([lever, usd]: [string, number]): [string, number | null] => [
      lever,
      isUnpriced || (usd === 0 && tasksUnknown[lever]) ? null : usd,
    ];
    return {
      ...counts,
      reportedUsd: this.checks.reportedUsd,
      tasksDearer,
      tasksUnknown,
      tasksWithoutCatalog: tasksUnknown.tools ?? 0,
      ...cacheFields.replay(tasksDearer, tasksUnknown),
      tokens: reportedTokens(this.usage),
      estimate: this.estimate,
      costUsd: isUnpriced ? null : this.costUsd,
      savedUsd: Object.fromEntries(Object.entries(this.savedUsd).map(known)),
    };
  }
}

interface TurnCost {
  usd: number | null;
  check: PriceCheck | undefined;
}

export function costsOf({ turns }: Digest, pricing: Pricing): TurnCost[] {
  return turns.map((turn) => ({ usd: costOf(turn, pricing), check: checkOf(turn, pricing) }));
}

/** The known savings with this basis, together. */
export function savingBy(kind: Basis, savedUsd: Totals['savedUsd']): number {
  return Object.entries(savedUsd).reduce((sum, [lever, usd]) => sum + (basis[lever] === kind ? (usd ?? 0) : 0), 0);
}

export function estimatedIn({ estimate }: Pick<Totals, 'estimate'>): Estimated {
  return estimatedPart(estimate.byLever, estimate.pessimisticByLever);
}
