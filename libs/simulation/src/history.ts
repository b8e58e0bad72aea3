import type { Digest } from '@economizer/contracts/digest';
import { promptSize } from '@economizer/pricing/usage';
import { alive, billedLifetime, type CacheEntry, cachedTokens, isMainRequest } from './cache';
import type { SeenCompactions } from './compaction';
import type { Carry } from './rewrite';

// A conversation is simulated task by task. These are the facts that one recorded task leaves for the next.

export interface ConversationHistory {
  /** The size of the conversation's first prompt. */
  openingTokens?: number;
  /** What its last request left in the cache. */
  cached?: CacheEntry & { model: string };
  /** The size of that request's prompt. */
  size?: number;
  /** By scenario, where a simulated conversation has come to differ from the recorded one. */
  carried?: Record<string, Carry | undefined>;
}

/** When each of the last few masks was last sent, by the tokens that it removes. */
export type MaskUse = Record<string, number>;

/** The system prompt and tool definitions, which a repository's conversations with one agent and mode share. */
export interface SharedPrefix extends CacheEntry {
  /** With no tool masked. */
  tokens: number;
  maskUse: MaskUse;
}

export interface History extends ConversationHistory {
  prefix?: SharedPrefix;
  compactions?: SeenCompactions;
}

export function conversationAfter(
  before: ConversationHistory,
  { turns }: Digest,
  carried: ConversationHistory['carried'],
): ConversationHistory {
  const first = turns.find(isMainRequest);
  const last = turns.findLast(isMainRequest);
  return {
    openingTokens: before.openingTokens ?? (first && promptSize(first)),
    cached: last?.at === undefined ? before.cached : { at: last.at, tokens: cachedTokens(last), model: last.model },
    size: last ? promptSize(last) : before.size,
    carried,
  };
}

export function prefixAfter(
  before: SharedPrefix | undefined,
  task: Digest,
  maskedTokens: number,
): SharedPrefix | undefined {
  const at = task.turns.findLast(isMainRequest)?.at;
  if (at === undefined) return before;
  // Whatever a conversation's first request reads, another conversation wrote.
  const read = task.prompt === 0 ? task.turns.find(isMainRequest)?.usage.cacheRead : undefined;
  const tokens = read ? read + maskedTokens : (before?.tokens ?? 0);
  return { at, tokens, maskUse: maskUseAfter(before?.maskUse ?? {}, task, maskedTokens) };
}

const masksKept = 8;

export function maskUseAfter(before: MaskUse, { turns }: Digest, maskedTokens: number): MaskUse {
  const others = Object.entries(before).filter(([tokens]) => Number(tokens) !== maskedTokens);
  const recent = others.sort(([, a], [, b]) => a - b).slice(1 - masksKept);
  return { ...Object.fromEntries(recent), [maskedTokens]: turns.findLast(isMainRequest)?.at ?? 0 };
}

/**
 * Whether masks keep a task from reading the shared prefix. Each mask makes a prefix of its own, which is as warm as it
 * would be without masks if it was sent last, and otherwise only until it expires.
 */
export function isColdByMask(use: MaskUse, { turns }: Digest, maskedTokens: number): boolean {
  const at = use[maskedTokens];
  if (at === undefined) return maskedTokens > 0 || Object.keys(use).length > 0;
  const startedAt = turns.find(isMainRequest)?.at ?? 0;
  return at < Math.max(...Object.values(use)) && !alive({ at, tokens: 0 }, startedAt, billedLifetime(turns));
}
