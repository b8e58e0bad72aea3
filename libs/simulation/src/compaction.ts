import type { Compaction, Digest, Turn } from '@economizer/contracts/digest';
import { sideThreads } from '@economizer/contracts/side-threads';
import type { Usage } from '@economizer/contracts/trace';
import { addUsage, freshClass, noUsage, promptSize } from '@economizer/pricing/usage';
import { isMainRequest } from './cache';
import type { Thread } from './rewrite';

/** What one compaction costs, in tokens. */
export interface CompactionCosts {
  /** Output of the request that writes the summary, reasoning included. */
  summary: number;
  /** What the context holds afterwards, beyond the prefix. */
  restart: number;
  /** What the agent then reads again, in so many more requests. */
  regrowth: number;
  requests: number;
}

/** From 152 compactions in public conversations. Their summaries are charged twice over, for the reasoning. */
export const expectedCosts: CompactionCosts = { summary: 8_000, restart: 13_000, regrowth: 11_000, requests: 1 };
export const pessimisticCosts: CompactionCosts = { summary: 12_000, restart: 22_000, regrowth: 32_000, requests: 10 };

/** The sums of what a repository's real compactions showed. */
export type SeenCompactions = Partial<Record<'summary' | 'restart', { count: number; tokens: number }>>;

/** The public figures count as this many compactions, so that one odd compaction does not decide. */
const priorWeight = 10;

/** The pessimistic case keeps its distance from the expected one. Regrowth cannot be seen in a single trace. */
export function compactionCosts(seen: SeenCompactions = {}, isPessimistic = false): CompactionCosts {
  const costs = { ...(isPessimistic ? pessimisticCosts : expectedCosts) };
  for (const part of ['summary', 'restart'] as const) {
    const { count = 0, tokens = 0 } = seen[part] ?? {};
    costs[part] += Math.round((tokens - count * expectedCosts[part]) / (count + priorWeight));
  }
  return costs;
}

export function withCompactionsOf(
  task: Digest,
  openingTokens: number | undefined,
  before: SeenCompactions = {},
): SeenCompactions {
  const seen = { ...before };
  const add = (part: keyof SeenCompactions, tokens: number): void => {
    // Outside this range the trace is odd or forged.
    if (tokens <= 0 || tokens > 10 * expectedCosts[part]) return;
    seen[part] = { count: (seen[part]?.count ?? 0) + 1, tokens: (seen[part]?.tokens ?? 0) + tokens };
  };
  for (const { summary } of task.compactions ?? []) if (summary) add('summary', summary.usage.output);
  for (const turn of task.turns) {
    if (turn.compacted && isMainRequest(turn) && openingTokens) add('restart', promptSize(turn) - openingTokens);
  }
  return seen;
}

/** These send their history under another system prompt, so they read none of it from the cache. Gemini CLI does it twice. */
const coldSummaries: Record<string, number | undefined> = { gemini: 2, opencode: 1, pi: 1 };

const instructionTokens = 1_200;

/** A request beside `turn`'s thread, on the same model and terms. */
export function requestLike(turn: Turn, subagent: string, usage: Usage, requests = 1): Turn {
  const { at, model, tier, speed, region, provider } = turn;
  return { at, subagent, model, tier, speed, region, provider, usage, requests, readChars: 0, otherChars: 0 };
}

/** The requests that summarise a context of `size` tokens, of which the cache holds `cached`. */
export function summaryRequests(
  agent: string,
  like: Turn,
  size: number,
  cached: number,
  costs: CompactionCosts,
): Turn[] {
  const calls = coldSummaries[agent];
  const usage = { ...noUsage(), cacheRead: calls ? 0 : cached, output: costs.summary };
  // A summary's request never asks for the hour.
  usage[freshClass(like.usage) === 'input' ? 'input' : 'cacheWrite'] = size - usage.cacheRead + instructionTokens;
  return Array.from({ length: calls ?? 1 }, () => requestLike(like, sideThreads.compaction, usage));
}

/**
 * For undoing a compaction of ours whose summary the agent did not record, as under Claude Code's guard. It was paid for
 * all the same, so these requests take back its assumed cost, which then comes off the saving.
 */
export function unrecordedSummary(
  task: Digest,
  like: Turn,
  size: number,
  cached: number,
  costs: CompactionCosts,
): Turn[] {
  const recorded = task.turns.filter(({ subagent }) => subagent === sideThreads.compaction).length;
  const missingShare = 1 - recorded / (task.compactions?.length ?? 0);
  if (!(missingShare > 0)) return [];
  return summaryRequests(task.agent, like, size, cached, costs).map(({ usage }) =>
    requestLike(like, sideThreads.compaction, addUsage(noUsage(), usage, -missingShare), -missingShare),
  );
}

/** Whether compacting would shrink a context at all. */
export function isWorthCompacting(size: number, { prefixTokens }: Thread, costs: CompactionCosts): boolean {
  return size > prefixTokens + costs.restart + costs.regrowth;
}

/** Sends the requests in which the agent reads again what it has lost, and gives `turn` as it is billed after them. */
export function restarted(turn: Turn, thread: Thread, costs: CompactionCosts): Turn {
  const billed = (cacheRead: number, size: number): Usage => {
    const usage = { ...noUsage(), cacheRead, output: turn.usage.output };
    usage[freshClass(turn.usage)] = size - cacheRead;
    return usage;
  };
  let read = Math.min(turn.usage.cacheRead, thread.prefixTokens);
  let size = thread.prefixTokens + costs.restart;
  for (let request = 0; request < costs.requests; request++) {
    thread.send(requestLike(turn, sideThreads.compaction, billed(read, size)));
    read = size;
    size += Math.round(costs.regrowth / costs.requests);
  }
  thread.carry.offset = (thread.carry.offset ?? 0) + size - promptSize(turn);
  return { ...turn, compacted: true, usage: billed(read, size) };
}

/** Gives the first request after a recorded compaction as it would have been without that: with all its history. */
export function uncompacted(
  turn: Turn,
  thread: Thread,
  sizeBefore: number,
  isWarm: boolean,
  costs: CompactionCosts,
): Turn {
  const size = Math.max(promptSize(turn), sizeBefore);
  // What was read again after the compaction would not have been needed, nor the requests that read it.
  const spared = { ...noUsage(), cacheRead: -size * costs.requests, output: -turn.usage.output * costs.requests };
  spared[freshClass(turn.usage)] = -costs.regrowth;
  thread.send(requestLike(turn, sideThreads.compaction, spared, -costs.requests));
  thread.carry.offset = (thread.carry.offset ?? 0) + Math.max(0, size - promptSize(turn) - costs.regrowth);
  const cacheRead = isWarm ? Math.min(size, thread.own?.tokens ?? 0) : turn.usage.cacheRead;
  const usage = { ...noUsage(), cacheRead, output: turn.usage.output };
  usage[freshClass(turn.usage)] = size - cacheRead;
  return { ...turn, compacted: undefined, usage };
}

/** The recorded compaction that a request follows, or whose summary it writes. */
export function compactionAt({ compactions = [] }: Digest, { at = Infinity, subagent }: Turn): Compaction | undefined {
  const isSummary = subagent === sideThreads.compaction;
  const distance = (each: Compaction): number => Math.abs((each.at ?? 0) - at);
  return compactions
    .filter((each) => isSummary || each.subagent === subagent)
    .sort((a, b) => distance(a) - distance(b))[0];
}
