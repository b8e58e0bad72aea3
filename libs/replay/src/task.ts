import type { Digest, Turn } from '@economizer/contracts/digest';
import type { Decisions } from '@economizer/contracts/policy';
import type { Detector } from '@economizer/contracts/skills';
import type { CatalogTool } from '@economizer/contracts/trace';
import { defaultsFor } from '@economizer/ledger/books/alternatives';
import { levers } from '@economizer/levers/registry';
import { pricedCost, type Pricing } from '@economizer/pricing/prices';
import { promptTokens } from '@economizer/pricing/usage';
import type { History, MaskUse } from '@economizer/simulation/history';
import { Simulation } from '@economizer/simulation/simulation';
import { interventionsOf } from '@economizer/loops/replay';
import { attemptsOf } from '@economizer/skills/detectors/commands';
import { detect, wasteIn } from '@economizer/skills/detectors/detect';
import { tokensOf } from '@economizer/skills/fact';
import { hasOnlyCoreTools, toolKey } from '@economizer/tools/agents/known';
import { tokensRemoved } from '@economizer/tools/pricing';
import { type Advice, adviceOf, type Estimate, estimateOf } from './estimate';

/** What a task would have started with. */
export interface Start {
  policy: Pick<Decisions, 'maskedTools' | 'guard' | 'values'>;
  /** What the preset `lean` would have set. */
  leanValues: Record<string, string>;
  skills: { id: string; text: string; detector: Detector }[];
  catalog: readonly CatalogTool[] | undefined;
  history: History;
  /** The masks that earlier conversations would have had. */
  maskUse: MaskUse;
  pricing: Pricing;
}

export interface SkillEffect {
  id: string;
  sparedTurns: number;
  exercised: boolean;
  contradicted: boolean;
}

/** What a policy would have done to one recorded task. */
export interface TaskEffect {
  /** By lever, and signed. Null is unknown. */
  savedUsd: Record<string, number | null>;
  /** Under the replayed preset, and under `lean`. */
  estimate: Estimate;
  lean: Estimate;
  /** The part of `lean` that the agent's present defaults would have saved by themselves. */
  byDefaults: Estimate;
  advice: Advice[];
  /** What the simulations leave for the conversation's next task. */
  carried: History['carried'];
  maskedTokens: number;
  tokensPruned: number;
  /** The masked tools that the run called. */
  missedTools: string[];
  skills: SkillEffect[];
  redirected: boolean;
  stopped: boolean;
}

export function effectOf(task: Digest, start: Start): TaskEffect {
  const { policy, history, pricing } = start;
  const mask = new Set(policy.maskedTools.map((name) => toolKey(task.agent, name)));
  const missedTools = task.calls.map(({ tool }) => tool).filter((tool) => mask.has(toolKey(task.agent, tool)));
  const removed = removedTokens(task, start);
  const maskedTokens = removed ?? 0;
  // A masked tool's listing goes with it, and must not be saved twice.
  const listings = task.listings?.filter(({ tool }) => !mask.has(toolKey(task.agent, tool)));
  const simulation = new Simulation({ task: { ...task, listings }, history, maskedTokens: 0, pricing }, levers);
  const prefix = {
    injectedTokens: start.skills.reduce((sum, { text }) => sum + tokensOf(text), 0),
    // A run that needed a masked tool would have gone another way, so it earns nothing.
    ...(missedTools.length === 0 && { maskedTokens, maskUse: start.maskUse }),
  };
  const { stages, ...estimate } = estimateOf(simulation, 'preset', { ...prefix, values: policy.values });
  const underLean = { ...prefix, values: start.leanValues };
  const saved = Object.fromEntries(
    stages.map(({ lever, isKnown }) => [lever, isKnown ? (estimate.byLever[lever] ?? 0) : null]),
  );
  const pruning = stages.find(({ lever }) => lever === 'tools');

  const spared = new Set<number>();
  const skills = start.skills.map((skill) => skillEffect(task, skill, spared));
  const interventions = interventionsOf(task.steps, policy.guard);
  const lastTurn = interventions.find(({ action }) => action === 'stop')?.turn ?? Infinity;
  // An upper bound: it assumes that nothing is done in the place of these turns.
  const costOfTurns = (test: (number: number) => boolean): number =>
    pricedCost(turnsWhere(pruning?.after ?? [], test), pricing);

  return {
    savedUsd: {
      ...saved,
      ...(removed === null && { tools: null }),
      skills: (saved.skills ?? 0) + costOfTurns((number) => spared.has(number) && number <= lastTurn),
      loops: costOfTurns((number) => number > lastTurn),
    },
    estimate,
    lean: start.leanValues === policy.values ? estimate : estimateOf(simulation, 'lean', underLean),
    byDefaults: estimateOf(simulation, 'defaults', { values: defaultsFor(simulation, start.leanValues) }),
    advice: adviceOf(simulation, start.leanValues),
    carried: simulation.carried,
    maskedTokens,
    tokensPruned: pruning ? promptsOf(pruning.before) - promptsOf(pruning.after) : 0,
    missedTools,
    skills,
    redirected: interventions.some(({ action }) => action === 'redirect'),
    stopped: lastTurn < Infinity,
  };
}

function promptsOf(turns: readonly Turn[]): number {
  return turns.reduce((sum, { usage }) => sum + promptTokens(usage), 0);
}

function removedTokens({ agent }: Digest, { catalog, policy }: Start): number | null {
  if (catalog) return tokensRemoved(agent, catalog, policy.maskedTools);
  return hasOnlyCoreTools(agent) ? 0 : null;
}

/** Adds to `spared` the turns that ran into the failure that the skill warns of. */
function skillEffect({ steps }: Digest, { id, detector }: Start['skills'][number], spared: Set<number>): SkillEffect {
  const attempts = attemptsOf(steps);
  const findings = detect(detector, attempts);
  const before = spared.size;
  const contradicted = findings?.contradicted !== undefined;
  if (findings?.needed && !contradicted) {
    for (const { step } of wasteIn(detector, attempts)) spared.add(steps[step]?.turn ?? -1);
  }
  return { id, sparedTurns: spared.size - before, exercised: findings !== undefined, contradicted };
}

/** Steps number requests, and in a very long task one turn stands for many. */
function turnsWhere(turns: readonly Turn[], test: (number: number) => boolean): Turn[] {
  let next = 0;
  return turns.filter(({ requests = 1 }) => {
    const first = next;
    next += requests;
    return test(first) && test(next - 1);
  });
}
