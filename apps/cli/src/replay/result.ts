import type { Digest } from '@economizer/contracts/digest';
import type { CacheLifetime, Mode } from '@economizer/contracts/names';
import type { Preset } from '@economizer/contracts/settings';
import type { SkillStatus } from '@economizer/contracts/skills';
import { costOf, type Pricing } from '@economizer/pricing/prices';
import type { FileProblem } from '@economizer/traces/history/files';
import type { Appraisal } from './appraise';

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
  /** Nothing says which tools they were offered, so what a mask saves there is unknown. */
  tasksWithoutCatalog: 0,
  /** Prompt tokens that masks would have taken from the requests. */
  tokensPruned: 0,
  tasksNeedingMaskedTool: 0,
  tasksExercisingSkill: 0,
  tasksContradictingSkill: 0,
  /** Turns that ran into a failure that a served skill warns of. */
  turnsSpared: 0,
  /** They wrote to the cache at unknown times, so what a lifetime saves there is unknown. */
  tasksWithoutTimes: 0,
  tasksWithDearerCache: 0,
};

export type Lever = keyof Appraisal['savedUsd'];

export const basis = { tools: 'computed', skills: 'upper bound', loops: 'upper bound', cache: 'computed' } as const;

export type Totals = typeof noCounts & {
  tokens: { input: number; cacheRead: number; cacheWrite: number; output: number };
  /** Null is unknown, here and below. */
  costUsd: number | null;
  savedUsd: Record<Lever, number | null>;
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
export interface ReplayedPolicy {
  agent: string;
  mode: Mode;
  maskedTools: string[];
  turnBudget: number | null;
  cacheLifetime: CacheLifetime | null;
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
  upperBoundUsd: number;
}

export interface Replayed extends Totals {
  preset: Preset;
  basis: typeof basis;
  /** Of conversations. Live, these run without any lever; the savings here do not leave them out. */
  controlShare: number;
  agents: string[];
  unpricedModels: string[];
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

/** Adds up tasks. */
export class Tally {
  readonly savedUsd = { tools: 0, skills: 0, loops: 0, cache: 0 };
  readonly unpricedModels = new Set<string>();
  private readonly counts = { ...noCounts };
  private readonly tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  private costUsd = 0;

  /** `costs` are those of the task's turns. */
  add(task: Digest, costs: readonly (number | null)[], appraisal: Appraisal): void {
    const { counts, tokens } = this;
    task.turns.forEach(({ usage, model, requests = 1 }, index) => {
      const cost = costs[index] ?? null;
      this.costUsd += cost ?? 0;
      counts.requests += requests;
      if (cost === null) counts.unpricedRequests += requests;
      if (cost === null) this.unpricedModels.add(model);
      tokens.input += usage.input;
      tokens.cacheRead += usage.cacheRead;
      tokens.cacheWrite += usage.cacheWrite + usage.cacheWrite1h;
      tokens.output += usage.output;
    });
    const { savedUsd, skills, redirected, stopped } = appraisal;
    for (const lever of Object.keys(basis) as Lever[]) this.savedUsd[lever] += savedUsd[lever] ?? 0;

    const resolved = task.outcome.success;
    counts.tasks += 1;
    counts.resolvedRuns += Number(resolved);
    counts.labelledRuns += Number(task.outcome.source === 'reported');
    counts.runsRedirected += Number(redirected);
    counts.runsStopped += Number(stopped);
    counts.resolvedRunsRedirected += Number(resolved && redirected);
    counts.resolvedRunsStopped += Number(resolved && stopped);
    counts.tasksWithoutCatalog += Number(savedUsd.tools === null);
    counts.tokensPruned += appraisal.tokensPruned;
    counts.tasksNeedingMaskedTool += Number(appraisal.missedTools.length > 0);
    counts.tasksExercisingSkill += Number(skills.some(({ exercised }) => exercised));
    counts.tasksContradictingSkill += Number(skills.some(({ contradicted }) => contradicted));
    counts.turnsSpared += skills.reduce((sum, { sparedTurns }) => sum + sparedTurns, 0);
    counts.tasksWithDearerCache += Number((savedUsd.cache ?? 0) < 0);
    counts.tasksWithoutTimes += Number(savedUsd.cache === null);
  }

  totals(): Totals {
    const { counts, tokens, costUsd, savedUsd } = this;
    if (costUsd === 0 && counts.unpricedRequests > 0) {
      return { ...counts, tokens, costUsd: null, savedUsd: { tools: null, skills: null, loops: null, cache: null } };
    }
    const known = (usd: number, unknownTasks: number): number | null => (usd === 0 && unknownTasks > 0 ? null : usd);
    const tools = known(savedUsd.tools, counts.tasksWithoutCatalog);
    const cache = known(savedUsd.cache, counts.tasksWithoutTimes);
    return { ...counts, tokens, costUsd, savedUsd: { ...savedUsd, tools, cache } };
  }
}

export function costsOf({ turns }: Digest, pricing: Pricing): (number | null)[] {
  return turns.map((turn) => costOf(turn, pricing));
}

/** The known savings with this basis, together. */
export function savingBy(kind: (typeof basis)[Lever], savedUsd: Totals['savedUsd']): number {
  return (Object.keys(basis) as Lever[]).reduce(
    (sum, lever) => sum + (basis[lever] === kind ? (savedUsd[lever] ?? 0) : 0),
    0,
  );
}
