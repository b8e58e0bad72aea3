import type { ToolSettings } from '@economizer/contracts/tools';
import { knownTool } from './agents/known';
import { fading, ToolIndex } from './evidence';
import { tokensRemoved } from './pricing';
import { protectionOf, type ProtectionRules, maskableOf } from './protection';
import type { PriorTool, Scope, ToolRecord } from './state';

export interface MaskRules extends ProtectionRules {
  /** The organisation's rates for the scope's agent and mode. */
  prior: readonly PriorTool[];
}

const namesOf = (tools: readonly ToolRecord[]): string[] => tools.map(({ name }) => name);

/** The share of conversations that call a tool. The organisation's rate counts as the oldest of them. */
export function useRate(tool: ToolRecord, prior: PriorTool | undefined, settings: ToolSettings): number | null {
  const borrowed = prior ? settings.priorWeight * fading(tool.offered, settings) : 0;
  const weight = tool.weight + borrowed;
  return weight > 0 ? (tool.uses + borrowed * (prior?.rate ?? 0)) / weight : null;
}

/** The prior includes this repository's own conversations, so the two counts must not be added. */
export function conversationsBehind(tool: ToolRecord, prior: PriorTool | undefined): number {
  return Math.max(tool.offered, prior?.offered ?? 0);
}

/** Whether its evidence alone would mask a tool. Between the two thresholds a tool stays as it is. */
export function isUnused(tool: ToolRecord, prior: PriorTool | undefined, settings: ToolSettings): boolean {
  if (settings.evidence === 'streak') return tool.idle >= settings.minConversations;
  const rate = useRate(tool, prior, settings);
  if (rate === null || conversationsBehind(tool, prior) < settings.minConversations) return false;
  return tool.masked ? rate <= settings.unmaskAbove : rate < settings.maskBelow;
}

/** The organisation's rate for each tool of the scope. The scope gains a record for each tool that it lacks. */
export function priorsFor(scope: Scope, { prior, settings }: MaskRules): Map<ToolRecord | undefined, PriorTool> {
  if (settings.priorWeight === 0 || settings.evidence === 'streak') return new Map();
  const records = new ToolIndex(scope);
  // Once a scope has evidence of its own, a tool that it has never been offered is not one of its tools.
  const isNew = scope.conversations < settings.minConversations;
  return new Map(prior.map((tool) => [isNew ? records.add(tool.name, tool.deferred) : records.get(tool.name), tool]));
}

/** Whether a mask saves too little. Only built-in tools have sizes that are certain enough to say so. */
export function isTooSmall({ agent, tools }: Scope, mask: readonly string[], { minTokens }: ToolSettings): boolean {
  if (mask.some((name) => knownTool(agent, name).tokens === undefined)) return false;
  return (tokensRemoved(agent, tools, mask) ?? Infinity) < minTokens;
}

/** Brings the scope's mask up to date, and gives the tools that were masked or unmasked. */
export function decideMask(scope: Scope, rules: MaskRules): ToolRecord[] {
  const { settings } = rules;
  const priors = priorsFor(scope, rules);
  const stays = (tool: ToolRecord): boolean =>
    !!protectionOf(scope, tool, rules) || !isUnused(tool, priors.get(tool), settings);
  const maskable = maskableOf(scope.agent, namesOf(scope.tools), namesOf(scope.tools.filter(stays)));
  const wanted = new Set(isTooSmall(scope, maskable, settings) ? [] : maskable);

  // Each new mask costs a cold cache. A needed tool returns at once; unused ones wait, and go together.
  const returning = scope.tools.some((tool) => tool.masked && !wanted.has(tool.name));
  if (!returning && scope.conversations < scope.settlesAt) return [];
  const changed = scope.tools.filter((tool) => tool.masked !== wanted.has(tool.name));
  for (const tool of changed) tool.masked = !tool.masked;
  if (changed.length > 0 && scope.conversations >= settings.minConversations) {
    scope.settlesAt = scope.conversations + settings.settleConversations;
  }
  return changed;
}

export function maskOf(scope: Scope): string[] {
  return namesOf(scope.tools.filter(({ masked }) => masked)).sort();
}

/** Conversations count from 1, and every R-th is a re-audit. */
export function isAudit(conversation: number, { auditEvery }: ToolSettings): boolean {
  return auditEvery > 0 && conversation % auditEvery === 0;
}

/** The tools that no conversation has called, and that are neither protected nor masked. */
export function uncalledTools(scope: Scope, rules: ProtectionRules): string[] {
  const offered = scope.tools.filter(({ masked }) => !masked);
  const staying = offered.filter((tool) => tool.used > 0 || protectionOf(scope, tool, rules));
  return maskableOf(scope.agent, namesOf(offered), namesOf(staying)).sort();
}
