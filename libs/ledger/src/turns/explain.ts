import type { CostSplit } from '@economizer/contracts/api/conversations';
import type { MissCause } from '@economizer/contracts/api/savings';
import type { Rates } from '@economizer/contracts/prices';
import { isSideThread, sideThreads } from '@economizer/contracts/side-threads';
import { compact, decimal, wholePercent } from '@economizer/format/figures';
import { shortDollars } from '@economizer/format/money';
import { duration } from '@economizer/format/time';
import { ratesOf } from '@economizer/pricing/prices';
import { dollarsAt, ratesAt } from '@economizer/pricing/rates';
import { noUsage, promptTokens } from '@economizer/pricing/usage';
import { gapBefore, type PlacedTurn } from './history';

/** A smaller part of a turn's cost, or of its context, goes unmentioned. */
const notableShare = 0.1;

const missCauses: Record<MissCause, (placed: PlacedTurn) => string> = {
  pause(placed) {
    const gapMs = gapBefore(placed);
    return `The cache had expired in a pause${gapMs === undefined ? '' : ` of ${duration(gapMs)}`}`;
  },
  model: ({ previous }) => `The model had changed${previous ? ` from ${previous.turn.model}` : ''}`,
  tools: () => 'The tools had changed',
  systemPrompt: () => 'The system prompt had changed',
  messages: () => 'Earlier messages had changed',
  compaction: () => "The agent's compaction had started a new history",
  ourCompaction: () => 'A compaction that Economizer caused had started a new history',
  ourMask: () => 'Economizer had changed the masked tools',
  unknown: () => 'The cache was missed for a cause that the trace does not show',
};

const sidePurposes: Partial<Record<string, string>> = {
  [sideThreads.compaction]: 'the history to be summarised',
  [sideThreads.keepAlive]: 'the history, to keep the cache warm',
  [sideThreads.unlisted]: "requests that only the agent's totals or telemetry tell of",
};

/** The tools that the request before this one called. */
function toolsBefore({ previous }: PlacedTurn): string {
  const { steps = [], turns = [] } = previous?.task ?? {};
  // Steps count requests, so they cannot be matched with merged turns.
  const index = turns.some(({ requests = 1 }) => requests > 1)
    ? -1
    : turns.findIndex((each) => each === previous?.turn);
  const tools = new Set(steps.filter((step) => step.turn === index).map(({ tool }) => tool));
  return [...tools].slice(0, 3).join(', ');
}

function whatWasNew(placed: PlacedTurn, tokens: number): string {
  const { turn, previous, task } = placed;
  if (turn.compacted) return "the compaction's summary, and what the agent added to it";
  if (turn.subagent !== undefined && !previous)
    return sidePurposes[turn.subagent] ?? 'the first prompt of another thread';
  if (!previous) return task.prompt === 0 ? 'the system prompt, the tools and the first message' : 'the history so far';
  const { readChars, otherChars, usage } = previous.turn;
  // Tool output has about four characters to a token.
  const [reads, others] = [readChars / 4, otherChars / 4];
  const largest = Math.max(reads, others, usage.output);
  if (largest < tokens / 3)
    return previous.task === task ? 'mostly text whose origin the trace does not show' : 'which came with a new prompt';
  if (largest === reads) return 'mostly files that the turn before had read';
  if (largest !== others) return "mostly the model's last answer";
  return `mostly the output of ${toolsBefore(placed) || 'tools'} in the turn before`;
}

function whatWasHeld({ turn, parts, previous }: PlacedTurn): string {
  // The books take a thread's first prompt as one piece.
  if (!previous || isSideThread(turn.subagent)) return '';
  const shares = (
    [
      ['reads', 'files read'],
      ['toolOutput', 'tool output'],
      ['prefix', 'the first prompt with its tools'],
    ] as const
  ).map(([part, name]) => ({ name, share: promptTokens(parts[part] ?? noUsage()) / promptTokens(turn.usage) }));
  const notable = shares.filter(({ share }) => share >= notableShare).sort((a, b) => b.share - a.share);
  return notable.length > 0
    ? ` (about ${notable.map(({ name, share }) => `${wholePercent(share)} ${name}`).join(', ')})`
    : '';
}

/** Where its rates are above those of a short request with standard service. */
function surcharges({ turn, pricing }: PlacedTurn, rates: Rates): string[] {
  const price = pricing.priceOf(turn);
  const [short, standard] = [ratesAt(price, turn, 0, pricing), ratesAt(price, {}, 0, pricing)];
  if (!short || !standard) return [];
  const service = [turn.speed ?? turn.tier, turn.region].filter(Boolean).join(', ');
  const [bySize, byService] = [rates.input / short.input, short.input / standard.input];
  return [
    ...(bySize > 1 ? [`A prompt this long has a higher price: ${decimal(bySize)} times for input.`] : []),
    ...(byService > 1 ? [`Its service (${service}) costs ${decimal(byService)} times the standard price.`] : []),
  ];
}

/** The tokens of a prompt that were sent before, and of those the ones that the cache did not hold. */
function oldTokens({ turn, parts }: PlacedTurn): { held: number; missed: number } {
  const missed = -(parts.cacheMisses?.cacheRead ?? 0);
  return { held: turn.usage.cacheRead + missed, missed };
}

/** The four parts add up to the request's cost. */
export function splitCost(placed: PlacedTurn, rates: Rates): CostSplit {
  const { usage } = placed.turn;
  const missUsd = dollarsAt(rates, placed.parts.cacheMisses ?? noUsage());
  const contextUsd = dollarsAt(rates, { ...noUsage(), cacheRead: oldTokens(placed).held });
  const outputUsd = dollarsAt(rates, { ...noUsage(), output: usage.output });
  return { missUsd, contextUsd, outputUsd, newTextUsd: dollarsAt(rates, usage) - missUsd - contextUsd - outputUsd };
}

/** Tells of the large parts of a request's cost. */
export function explainTurn(placed: PlacedTurn): string[] {
  const { turn, missCause } = placed;
  const rates = ratesOf(turn, placed.pricing);
  if (!rates) return [];
  const { usage, requests = 1 } = turn;
  const { held, missed } = oldTokens(placed);
  const [added, total] = [promptTokens(usage) - held, dollarsAt(rates, usage)];
  const { missUsd, contextUsd, newTextUsd, outputUsd } = splitCost(placed, rates);
  const costs: [usd: number, text: string][] = [
    [missUsd, missCause ? `${missCauses[missCause](placed)}, so ${compact(missed)} tokens were paid for again` : ''],
    [
      contextUsd,
      `It carried ${compact(held)} tokens of earlier context${whatWasHeld(placed)}, at the cache's read price`,
    ],
    [newTextUsd, `It sent ${compact(added)} new tokens, ${whatWasNew(placed, added)}`],
    [outputUsd, `The model wrote ${compact(usage.output)} tokens, reasoning included`],
  ];
  return [
    ...costs
      .filter(([usd]) => usd >= notableShare * total)
      .sort(([a], [b]) => b - a)
      .map(([usd, text]) => `${text}: ${shortDollars(usd)}.`),
    ...surcharges(placed, rates),
    ...(requests > 1 ? [`These are ${requests} requests together, since the task is very long.`] : []),
  ];
}
