import type { ContextPoint, ConversationReport, CostSplit, DearTurn } from '@economizer/contracts/api/conversations';
import { type Digest, isRemainder } from '@economizer/contracts/digest';
import { countGaps, type GapCounts, gapNotes } from '@economizer/contracts/gaps';
import { isSideThread } from '@economizer/contracts/side-threads';
import type { PriceFinder } from '@economizer/pricing/finder';
import { pricingOf, ratesOf, timeOf } from '@economizer/pricing/prices';
import { dollarsAt } from '@economizer/pricing/rates';
import { promptSize } from '@economizer/pricing/usage';
import { isMainRequest, lifetimeMs } from '@economizer/simulation/cache';
import { compactionAt } from '@economizer/simulation/compaction';
import { spendOf, totalOf } from '../lists/spend';
import { explainTurn, splitCost } from './explain';
import { gapBefore, type PlacedTurn, placeTurns } from './history';

const dearestShown = 5;
/** About one for every second pixel of a chart. */
const pointsShown = 500;

function missOf({ turn, pricing, parts: { cacheMisses }, missCause: cause }: PlacedTurn): ContextPoint['miss'] {
  if (!cacheMisses || !cause) return undefined;
  const rates = ratesOf(turn, pricing);
  return { cause, tokens: Math.round(-cacheMisses.cacheRead), usd: rates && dollarsAt(rates, cacheMisses) };
}

function pointOf(placed: PlacedTurn): ContextPoint {
  const { turn, number } = placed;
  const gapMs = gapBefore(placed) ?? 0;
  // The time between merged turns is that of many requests.
  const isPause = gapMs >= lifetimeMs['5m'] && (placed.previous?.turn.requests ?? 1) === 1;
  return {
    turn: number,
    at: turn.at ?? null,
    contextTokens: Math.round(promptSize(turn)),
    pauseMs: isPause ? Math.round(gapMs) : undefined,
    compaction: compactionBefore(placed),
    miss: missOf(placed),
  };
}

/** Gives its trigger. One between two prompts is the end of the earlier task. */
function compactionBefore({ task, turn, previous }: PlacedTurn): ContextPoint['compaction'] {
  if (turn.compacted) return compactionAt(task, turn)?.trigger ?? 'unknown';
  if (!previous || previous.task === task) return undefined;
  const { compactions = [], turns } = previous.task;
  const last = compactions.findLast((each) => !each.subagent && each.turn > turns.indexOf(previous.turn));
  return last && (last.trigger ?? 'unknown');
}

/** Keeps both ends, both sides of each compaction, every pause and the largest misses. */
function sampled(points: ContextPoint[]): ContextPoint[] {
  const step = Math.ceil(points.length / pointsShown);
  const missed = points.flatMap(({ miss }) => miss ?? []).sort((a, b) => b.tokens - a.tokens);
  const largest = new Set(missed.slice(0, pointsShown));
  return points.filter(
    ({ pauseMs, compaction, miss }, index) =>
      index % step === 0 ||
      (pauseMs ?? compaction ?? (miss && largest.has(miss))) ||
      !points[index + 1] ||
      points[index + 1]?.compaction,
  );
}

function splitOf(turns: readonly PlacedTurn[]): CostSplit {
  const splits = turns.flatMap((placed) => {
    const rates = ratesOf(placed.turn, placed.pricing);
    return rates ? splitCost(placed, rates) : [];
  });
  const sum = (part: keyof CostSplit): number => splits.reduce((usd, split) => usd + split[part], 0);
  return {
    contextUsd: sum('contextUsd'),
    missUsd: sum('missUsd'),
    newTextUsd: sum('newTextUsd'),
    outputUsd: sum('outputUsd'),
  };
}

function dearestOf(turns: readonly PlacedTurn[]): DearTurn[] {
  return turns
    .filter(({ usd }) => usd)
    .sort((a, b) => (b.usd ?? 0) - (a.usd ?? 0))
    .slice(0, dearestShown)
    .map((placed) => {
      const { subagent, at = null, model } = placed.turn;
      const thread = subagent === undefined || isSideThread(subagent) ? subagent : 'subagent';
      const costUsd = placed.usd ?? 0;
      return { turn: placed.number, thread, task: placed.task.id, at, model, costUsd, reasons: explainTurn(placed) };
    });
}

/** `tasks` are all of one conversation, from its trace and its telemetry. `named` is the one that was asked for. */
export function conversationReport(
  named: Digest,
  given: readonly Digest[],
  priceOf: PriceFinder,
): Omit<ConversationReport, 'repo' | 'name'> {
  const tasks = given
    .filter(({ source, turns }) => source !== 'telemetry' || turns.length > 0)
    .sort((a, b) => (timeOf(a) ?? 0) - (timeOf(b) ?? 0) || a.prompt - b.prompt);
  const turns = placeTurns(tasks, priceOf);
  const points = turns.filter(({ turn }) => isMainRequest(turn)).map(pointOf);
  const priced = tasks.map((task) => ({ task, spend: spendOf(task.turns, pricingOf(task, priceOf)) }));
  const gaps: GapCounts = {};
  for (const task of tasks) countGaps(gaps, task.gaps);
  const { conversation, agent, agentVersion, mode, workload, assignment } =
    tasks.findLast(({ source }) => source !== 'telemetry') ?? named;
  return {
    ...{ conversation, agent, agentVersion, mode, workload },
    actor: named.actor.id,
    sources: [...new Set(tasks.map(({ source }) => source))],
    arm: assignment?.arm ?? null,
    models: [...new Set(turns.map(({ turn }) => turn.model))],
    ...totalOf(priced.map(({ spend }) => spend)),
    notes: gapNotes(gaps),
    turns: points.at(-1)?.turn ?? 0,
    peakTokens: points.reduce((peak, { contextTokens }) => Math.max(peak, contextTokens), 0),
    compactions: tasks.flatMap(({ compactions = [] }) => compactions).filter(({ subagent }) => !subagent).length,
    pauses: points.filter(({ pauseMs }) => pauseMs).length,
    misses: turns.filter(({ missCause }) => missCause).length,
    split: splitOf(turns),
    context: sampled(points),
    dearest: dearestOf(turns),
    tasks: priced
      .filter(({ task }) => !isRemainder(task))
      .map(({ task, spend }) => ({
        id: task.id,
        at: timeOf(task) ?? null,
        turns: task.turnCount,
        ...totalOf([spend]),
        outcome: task.outcome,
      })),
  };
}
