import { type ScopeKey, scopeKeyOf } from '@economizer/learning/scope';
import type { ToolChoice } from '@economizer/contracts/tools';

export interface ToolRecord {
  name: string;
  tokens?: number;
  deferred: boolean;
  /** Its calls ran commands, or read or edited files. Kept only for agents that have no profile. */
  core?: true;
  /** The actor whose traces alone have named it, while that actor is not trusted. */
  soleActor?: string;
  /** Conversations. */
  offered: number;
  used: number;
  /** `offered` and `used`, with older conversations faded. */
  weight: number;
  uses: number;
  /** Conversations in a row that left it uncalled. */
  idle: number;
  /** Conversations in a row whose catalog lacked it, though it was not masked there. */
  absent: number;
  /** It was called in a re-audit. */
  proven?: true;
  /** A model called it in vain while it was masked. */
  missed?: true;
  masked: boolean;
}

export interface Scope extends ScopeKey {
  conversations: number;
  /** The mask grows again once there are this many conversations. */
  settlesAt: number;
  tools: ToolRecord[];
}

/** The record of what a conversation has added already, so that its later tasks do not add it again. */
export interface CountedConversation {
  /** The tools that it has called. */
  used: string[];
  audit: boolean;
}

/** A tool's use across the organisation. `offered` is the number of conversations behind the rate. */
export interface PriorTool {
  name: string;
  offered: number;
  rate: number;
  deferred?: true;
}

export interface ToolState {
  /** The least recently active comes first. */
  scopes: Scope[];
  restored: ToolChoice[];
  /** By `priorGroup`. */
  priors: Record<string, PriorTool[]>;
}

export interface ScopeSection extends ScopeKey {
  masked: string[];
  /** The next conversation is a re-audit. */
  audit?: true;
  /** The tools that the relevance judge may mask, where it is on. */
  uncalled?: string[];
  /** This scope's share in the organisation's prior. */
  rates: PriorTool[];
}

export interface ToolSection {
  scopes: ScopeSection[];
  restored: ToolChoice[];
}

export interface ToolShapes {
  state: ToolState;
  section: ToolSection;
  prior: PriorTool[];
}

/** It bounds a repository's state. A tool that finds no room is left unmasked. */
export const maxToolsPerScope = 500;

export function newScope(key: ScopeKey): Scope {
  return { ...scopeKeyOf(key), conversations: 0, settlesAt: 0, tools: [] };
}

export function newRecord(name: string, deferred = false): ToolRecord {
  return { name, deferred, offered: 0, used: 0, weight: 0, uses: 0, idle: 0, absent: 0, masked: false };
}
