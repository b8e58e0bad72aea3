import type { Digest, Turn } from '@economizer/contracts/digest';
import type { Decisions } from '@economizer/contracts/policy';
import type { Detector } from '@economizer/contracts/skills';
import type { CatalogTool } from '@economizer/contracts/trace';
import { type Warmth, withLifetime } from '@economizer/ledger/cache/lifetime';
import {
  isMainRequest,
  savedUsd,
  upperBoundUsd,
  withInjectedTokens,
  withToolTokens,
} from '@economizer/ledger/computed/rewrites';
import type { Pricing } from '@economizer/pricing/prices';
import { freshClass, promptTokens } from '@economizer/pricing/usage';
import { interventionsOf } from '@economizer/loops/replay';
import { attemptsOf } from '@economizer/skills/detectors/commands';
import { detect, wasteIn } from '@economizer/skills/detectors/detect';
import { tokensOf } from '@economizer/skills/fact';
import { hasOnlyCoreTools, toolKey } from '@economizer/tools/agents/known';
import { tokensRemoved } from '@economizer/tools/pricing';

/** What a task would have started with. */
export interface Start {
  policy: Pick<Decisions, 'maskedTools' | 'guard' | 'cacheLifetime'>;
  skills: { id: string; text: string; detector: Detector }[];
  catalog: readonly CatalogTool[] | undefined;
  /** No earlier conversation had this mask, so none left its prefix in the cache. */
  newMask: boolean;
  warmth: Warmth;
  /** The size of the conversation's first prompt, where an earlier task sent it. */
  opening?: number;
  pricing: Pricing;
}

export interface SkillEffect {
  id: string;
  sparedTurns: number;
  exercised: boolean;
  contradicted: boolean;
}

/** What a policy would have done to one recorded task. */
export interface Appraisal {
  /** Signed. Tools and cache are computed; skills and loops are upper bounds. Null is unknown. */
  savedUsd: { tools: number | null; skills: number; loops: number; cache: number | null };
  tokensPruned: number;
  /** The masked tools that the run called. */
  missedTools: string[];
  skills: SkillEffect[];
  redirected: boolean;
  stopped: boolean;
}

/** Each lever rewrites the turns that the one before it left, so that no dollar is saved twice. */
export function appraise(task: Digest, start: Start): Appraisal {
  const { policy, pricing } = start;
  const cached = policy.cacheLifetime ? withLifetime(task.turns, policy.cacheLifetime, start.warmth) : task.turns;

  const mask = new Set(policy.maskedTools.map((name) => toolKey(task.agent, name)));
  const missedTools = task.calls.map(({ tool }) => tool).filter((tool) => mask.has(toolKey(task.agent, tool)));
  const removed = removedTokens(task, start);
  // A run that needed a masked tool would have gone another way, so it earns nothing.
  const pruned =
    removed && missedTools.length === 0 ? withToolTokens(start.newMask ? coldStart(cached) : cached, -removed) : cached;

  const injected = start.skills.reduce((sum, { text }) => sum + tokensOf(text), 0);
  const told = withInjectedTokens(pruned, injected, start.opening);
  const spared = new Set<number>();
  const skills = start.skills.map((skill) => skillEffect(task, skill, spared));

  const interventions = interventionsOf(task.steps, policy.guard);
  const lastTurn = interventions.find(({ action }) => action === 'stop')?.turn ?? Infinity;
  const sparedUsd = upperBoundUsd(
    turnsWhere(told, (number) => spared.has(number) && number <= lastTurn),
    pricing,
  );

  return {
    savedUsd: {
      tools: removed === null ? null : savedUsd(cached, pruned, pricing),
      skills: sparedUsd + savedUsd(pruned, told, pricing),
      loops: upperBoundUsd(
        turnsWhere(told, (number) => number > lastTurn),
        pricing,
      ),
      cache: task.turns.some(isUntimedWrite) ? null : savedUsd(task.turns, cached, pricing),
    },
    tokensPruned: promptsOf(cached) - promptsOf(pruned),
    missedTools,
    skills,
    redirected: interventions.some(({ action }) => action === 'redirect'),
    stopped: lastTurn < Infinity,
  };
}

function promptsOf(turns: readonly Turn[]): number {
  return turns.reduce((sum, { usage }) => sum + promptTokens(usage), 0);
}

/** What another lifetime would cost depends on the pauses between requests. */
function isUntimedWrite({ at, usage }: Turn): boolean {
  return at === undefined && usage.cacheWrite + usage.cacheWrite1h > 0;
}

function removedTokens({ agent }: Digest, { catalog, policy }: Start): number | null {
  if (catalog) return tokensRemoved(agent, catalog, policy.maskedTools);
  return hasOnlyCoreTools(agent) ? 0 : null;
}

/** The turns with a first request that finds nothing in the cache. */
function coldStart(turns: readonly Turn[]): readonly Turn[] {
  const first = turns.findIndex(isMainRequest);
  const turn = turns[first];
  if (!turn) return turns;
  const usage = { ...turn.usage, cacheRead: 0 };
  usage[freshClass(turn.usage)] += turn.usage.cacheRead;
  return turns.with(first, { ...turn, usage });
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
