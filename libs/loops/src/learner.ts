import type { GuardedTask } from '@economizer/contracts/api/loops';
import { dayOf } from '@economizer/format/day';
import type { Digest } from '@economizer/contracts/digest';
import { digestBefore } from '@economizer/contracts/events';
import type { Learner, EvolveContext } from '@economizer/contracts/learner';
import { putLast } from '@economizer/learning/recency';
import { findScope, type ScopeKey, scopeKeyOf, scopesKept } from '@economizer/learning/scope';
import { budgetOf, type Successes } from './budget';
import { type Histogram, sizeOf, addValue } from './histogram';
import { count, emptyCounters, strainOf } from './strain';

interface ScopeRuns extends ScopeKey {
  successes: Successes;
}

export interface ScopeState extends ScopeRuns {
  /** The turn counts of the runs that did not succeed. They are shown, and decide nothing. */
  failedTurns: Histogram;
  /** The budget that the policy's history last named. */
  explained: number | null;
}

export interface LoopSection {
  scopes: ScopeRuns[];
}

interface LoopShapes {
  /** The scope used last comes last. */
  state: { scopes: ScopeState[] };
  section: LoopSection;
  page: GuardedTask[];
  /** Without `guarded`, the task leaves the page. */
  entry: { task: string; guarded?: GuardedTask };
}

/** A page for each day on which the guard acted. */
export const interventionPages = 'interventions/';

/** The budget moves a little with most runs; the policy's history notes it when it has moved by this share. */
const notableChange = 0.1;

export const loopJudge: Learner<LoopShapes> = {
  name: 'loop-judge',
  version: 2,
  initial: () => ({ scopes: [] }),

  evolve({ scopes }, { event }, context) {
    if (event.type !== 'task-closed' && event.type !== 'task-corrected') return;
    if (event.type === 'task-corrected') {
      const before = digestBefore(event);
      const scope = findScope(scopes, before);
      if (scope) addRun(scope, before, -1);
      if (before.interventions.length > 0) context.write(pageOf(before), { task: before.id });
    }
    const { digest } = event;
    const scope = useScope(scopes, digest);
    addRun(scope, digest, 1);
    explainBudget(scope, context);
    if (digest.interventions.length > 0) context.write(pageOf(digest), { task: digest.id, guarded: guardedOf(digest) });
  },

  section: ({ scopes }) => ({
    scopes: scopes.map((scope) => ({ ...scopeKeyOf(scope), successes: structuredClone(scope.successes) })),
  }),

  fold: (page = [], { task, guarded }) => [...page.filter((each) => each.task !== task), ...(guarded ? [guarded] : [])],
};

function useScope(scopes: ScopeState[], task: ScopeKey): ScopeState {
  const known = findScope(scopes, task);
  const scope = known ?? {
    ...scopeKeyOf(task),
    successes: { turns: {}, calls: {}, edits: {}, errors: {}, repeatShare: {} },
    failedTurns: {},
    explained: null,
  };
  // One-off workloads push out each other, and not a scope that has earned a budget.
  const leaving =
    known ?? (scopes.length < scopesKept ? undefined : scopes.find(({ explained }) => explained === null));
  putLast(scopes, scope, leaving ? scopes.lastIndexOf(leaving) : -1, scopesKept);
  return scope;
}

function addRun({ successes, failedTurns }: ScopeState, digest: Digest, times: 1 | -1): void {
  // A prompt that never reached the model is no run.
  if (digest.turnCount === 0) return;
  addValue(digest.outcome.success ? successes.turns : failedTurns, digest.turnCount, times);
  if (!digest.outcome.success) return;
  const tally = emptyCounters();
  for (const step of digest.steps) count(tally, step);
  const strain = strainOf(tally);
  addValue(successes.calls, strain.calls, times);
  addValue(successes.edits, strain.edits, times);
  addValue(successes.errors, strain.errors, times);
  addValue(successes.repeatShare, Math.round(100 * strain.repeatShare), times);
}

function explainBudget(scope: ScopeState, context: EvolveContext<LoopShapes>): void {
  const { loops } = context.settings;
  const budget = budgetOf(scope.successes, loops);
  const last = scope.explained;
  if (budget === null || last === null ? budget === last : Math.abs(budget - last) < notableChange * last) return;
  scope.explained = budget;
  const whose = `${scope.agent} (${[scope.mode, scope.workload].filter(Boolean).join(', ')})`;
  const runs = `${sizeOf(scope.successes.turns)} successful runs`;
  context.explain(
    budget === null
      ? `${whose} has no turn budget: ${runs} are too few.`
      : `The turn budget of ${whose} is ${Math.round(budget)}: ${loops.margin} × p${loops.percentile} of ${runs}.`,
  );
}

function pageOf({ startedAt = 0 }: Digest): string {
  return interventionPages + dayOf(startedAt);
}

function guardedOf(digest: Digest): GuardedTask {
  const { id, startedAt, turnCount, outcome, interventions } = digest;
  const started = startedAt === undefined ? {} : { startedAt };
  return { task: id, ...scopeKeyOf(digest), ...started, turns: turnCount, outcome, interventions };
}
