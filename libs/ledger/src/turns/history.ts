import type { MissCause } from '@economizer/contracts/api/savings';
import type { Digest, Turn } from '@economizer/contracts/digest';
import type { Usage } from '@economizer/contracts/trace';
import type { PriceFinder } from '@economizer/pricing/finder';
import { costOf, type Pricing, pricingOf } from '@economizer/pricing/prices';
import { isPlaceholder } from '@economizer/pricing/usage';
import { isMainRequest } from '@economizer/simulation/cache';
import { conversationAfter } from '@economizer/simulation/history';
import { breakDown, type Part } from '../books/breakdown';
import { causeOfMiss } from '../books/misses';
import type { Snapshot } from '../conversations';

/** A request, with what the conversation before it tells of its cost. */
export interface PlacedTurn {
  task: Digest;
  turn: Turn;
  /** How many requests the main thread has made, up to and with this one. */
  number: number;
  pricing: Pricing;
  usd: number | null;
  /** Its thread's request before it. */
  previous?: PlacedTurn;
  /** As the books split its prompt. */
  parts: Partial<Record<Part, Usage>>;
  missCause?: MissCause;
}

/** `tasks` are one conversation's, in order. Misses are found as the books find them. */
export function placeTurns(tasks: readonly Digest[], priceOf: PriceFinder): PlacedTurn[] {
  const all: PlacedTurn[] = [];
  let before: Snapshot = {};
  let main: PlacedTurn | undefined;
  for (const task of tasks) {
    const pricing = pricingOf(task, priceOf);
    const parts = new Map<Turn, PlacedTurn['parts']>(task.turns.map((turn) => [turn, {}]));
    const context = breakDown(task.turns, before.context, (turn, part, usage) =>
      Object.assign(parts.get(turn) ?? {}, { [part]: usage }),
    );
    const latest = new Map<string | undefined, PlacedTurn | undefined>([[undefined, main]]);
    for (const [turn, own] of parts) {
      if (isPlaceholder(turn)) continue;
      const isMain = isMainRequest(turn);
      const placed: PlacedTurn = {
        task,
        turn,
        number: (main?.number ?? 0) + (isMain ? (turn.requests ?? 1) : 0),
        pricing,
        usd: costOf(turn, pricing),
        previous: latest.get(turn.subagent),
        parts: own,
        missCause: own.cacheMisses && causeOfMiss(task, turn, before),
      };
      all.push(placed);
      if (isMain) main = placed;
      if (isMain || turn.subagent !== undefined) latest.set(turn.subagent, placed);
    }
    before = { ...conversationAfter(before, task, undefined), context };
  }
  return all;
}

/** Undefined where either time is unknown. */
export function gapBefore({ turn, previous }: PlacedTurn): number | undefined {
  const [from, to] = [previous?.turn.at, turn.at];
  return from === undefined || to === undefined ? undefined : to - from;
}
