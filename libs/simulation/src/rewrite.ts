import type { Turn } from '@economizer/contracts/digest';
import { isSideThread } from '@economizer/contracts/side-threads';
import { freshClass, freshUsage, promptSize } from '@economizer/pricing/usage';
import { type CacheEntry, cachedTokens, isMainRequest } from './cache';

/** Numbers that a simulated thread takes from one task to the next. Levers may add their own. */
export interface Carry {
  /** Its context less the recorded one. Negative after a compaction that did not really happen. */
  offset?: number;
  [name: string]: number | undefined;
}

/** The main thread or a subagent, at the moment when its next request is sent. A rewrite may change it. */
export interface Thread {
  /** That request is the conversation's first, or the task's first. */
  isOpening: boolean;
  startsTask: boolean;
  /** What the thread's own last request left in the cache. */
  own?: CacheEntry;
  /** The prefix that conversations share. Subagents have prefixes of their own, so they have none. */
  shared?: CacheEntry;
  /** What survives a compaction: system prompt, tools and instructions. */
  prefixTokens: number;
  /** For how long the cache keeps what the thread writes. */
  lifetimeMs: number;
  carry: Carry;
  /** The size of its last request, as recorded and as simulated. */
  lastSize: { recorded: number; simulated: number };
  /** Adds a request that was not recorded. */
  send: (request: Turn) => void;
}

export interface Rewrite {
  /** Gives a request as it would have been billed, or undefined if it would not have been sent. The turn stays as it is. */
  (turn: Turn, thread: Thread): Turn | undefined;
  /** What follows the main thread's last request of the task. */
  afterTask?: (last: Turn, thread: Thread) => void;
}

export const unchanged: Rewrite = (turn) => turn;

export interface Start {
  openingTokens?: number;
  /** The main thread's last request before this task: as simulated, and its recorded size. */
  cached?: CacheEntry & { model: string };
  recordedSize?: number;
  shared?: CacheEntry;
  lifetimeMs: number;
  carry: Carry;
}

/** Whether a request belongs to a thread with a history of its own: the main one or a subagent. */
export const hasHistory = ({ subagent }: Turn): boolean => !isSideThread(subagent);

/** A first prompt that is larger than this holds copied history, as in a fork. The median prefix is 37,000 tokens. */
const largestPrefix = 100_000;
const assumedPrefix = 50_000;
const prefixOf = (opening: number): number => (opening > largestPrefix ? assumedPrefix : opening);

interface PlayedThread extends Thread {
  model?: string;
  /** What it left with other models. A cache belongs to one model. */
  others?: Map<string, CacheEntry | undefined>;
}

/** Plays the turns in order, each through every rewrite, so that each rewrite sees what the others did. */
export function rewriteTurns(turns: readonly Turn[], rewrites: readonly Rewrite[], start: Start): Turn[] {
  const played: Turn[] = [];
  const send = (request: Turn): void => void played.push(request);
  const newThread = (opening: number, lifetimeMs: number, carry: Carry): PlayedThread => ({
    isOpening: false,
    startsTask: false,
    own: undefined,
    shared: undefined,
    prefixTokens: prefixOf(opening),
    lifetimeMs,
    carry,
    send,
    model: undefined,
    lastSize: { recorded: 0, simulated: 0 },
  });
  const first = turns.find(isMainRequest);
  const main = newThread(start.openingTokens ?? (first ? promptSize(first) : 0), start.lifetimeMs, start.carry);
  main.own = start.cached;
  main.model = start.cached?.model;
  main.shared = start.shared;
  const { recordedSize = 0 } = start;
  main.lastSize = { recorded: recordedSize, simulated: recordedSize + (start.carry.offset ?? 0) };
  const subagents = new Map<string, PlayedThread>();
  let last: Turn | undefined;

  for (const recorded of turns) {
    const size = promptSize(recorded);
    if (size === 0) {
      played.push(recorded);
      continue;
    }
    const { at, subagent } = recorded;
    let thread = subagent === undefined ? main : subagents.get(subagent);
    if (!thread) subagents.set(subagent ?? '', (thread = newThread(size, subagentLifetimeMs, {})));
    thread.startsTask = recorded === first;
    thread.isOpening = thread.startsTask && start.openingTokens === undefined;
    switchModel(thread, recorded.model);

    let turn: Turn | undefined = shifted(recorded, size, thread);
    for (const rewrite of rewrites) turn &&= rewrite(turn, thread);
    thread.lastSize = { recorded: size, simulated: size + (thread.carry.offset ?? 0) };
    if (!turn) continue;
    played.push(turn);
    if (thread === main) last = turn;
    if (at === undefined) continue;
    thread.own = { at, tokens: cachedTokens(turn) };
    thread.shared &&= { at, tokens: thread.shared.tokens };
  }
  if (last) for (const { afterTask } of rewrites) afterTask?.(last, main);
  return played;
}

const subagentLifetimeMs = 300_000;

function switchModel(thread: PlayedThread, model: string): void {
  if (thread.model !== undefined && thread.model !== model) {
    thread.own = (thread.others ??= new Map()).set(thread.model, thread.own).get(model) as CacheEntry | undefined;
  }
  thread.model = model;
}

/** Gives a recorded request the size that its simulated thread has. */
function shifted(turn: Turn, size: number, thread: PlayedThread): Turn {
  const { carry, prefixTokens } = thread;
  const recordedSize = thread.lastSize.recorded;
  if (!carry.offset) return turn;
  // What the agent itself drops is old, so a simulated compaction has dropped it already.
  if (carry.offset < 0 && size < recordedSize) carry.offset = Math.min(0, carry.offset + recordedSize - size);
  // A short context can gain more new text than it had, so a miss is judged by what there was to read.
  const isMiss = turn.usage.cacheRead / (turn.requests ?? 1) < Math.min(size, recordedSize || size) / 2;
  return withSize(turn, Math.max(size + carry.offset, Math.min(size, prefixTokens)), prefixTokens, isMiss);
}

/** The request with more or less old history. Its new text is still paid in full, and a miss is still a miss. */
function withSize(turn: Turn, size: number, prefixTokens: number, isMiss: boolean): Turn {
  const { usage, requests = 1 } = turn;
  const tokens = Math.round(size * requests);
  const fresh = usage.input + usage.cacheWrite + usage.cacheWrite1h;
  const growth = tokens - fresh - usage.cacheRead;
  if (growth > 0 && isMiss) {
    const written = freshClass(usage);
    return { ...turn, usage: { ...usage, [written]: usage[written] + growth } };
  }
  const kept = Math.min(fresh, tokens - Math.min(tokens, usage.cacheRead, prefixTokens * requests));
  const resized = freshUsage(usage, kept);
  resized.cacheRead = tokens - kept;
  resized.output = usage.output;
  return { ...turn, usage: resized };
}
