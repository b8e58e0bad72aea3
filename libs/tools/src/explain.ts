import type { ToolRow, ToolScope } from '@economizer/contracts/api/tools';
import { plural } from '@economizer/format/plural';
import type { ScopeKey } from '@economizer/learning/scope';
import { knownTool } from './agents/known';
import { conversationsBehind, isTooSmall, isUnused, maskOf, type MaskRules, priorsFor, useRate } from './mask';
import { loadedTokens, tokensRemoved } from './pricing';
import { isRestored, type Protection, protectionOf } from './protection';
import type { PriorTool, Scope, ToolRecord } from './state';

const protections: Record<Protection, string> = {
  core: 'core: runs the shell, or reads or edits files',
  finder: 'finds deferred tools, which would all load without it',
  fixed: 'the agent needs it, or cannot remove it',
  interactive: 'kept in interactive mode',
  restored: 'restored by a person',
  kept: 'listed in tools.keep',
  deferred: 'deferred: only its name is sent',
  'unsafe-name': 'its name is not safe to pass to the agent',
  'one-actor': 'only one actor has reported it, and that actor is not trusted',
  proven: 'called in a re-audit',
  missed: 'a model called it while it was masked',
};

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;
const conversations = (count: number): string => plural(count, 'conversation');

export function scopeName({ agent, mode, workload }: ScopeKey): string {
  return `${agent}, ${mode}${workload === undefined ? '' : `, workload ${workload}`}`;
}

function reasonFor(scope: Scope, tool: ToolRecord, prior: PriorTool | undefined, rules: MaskRules): string {
  const protection = protectionOf(scope, tool, rules);
  if (protection) return protections[protection];
  const { settings } = rules;
  if (!tool.masked && isUnused(tool, prior, settings)) {
    if (
      maskOf(scope).length === 0 &&
      isTooSmall(scope, [tool.name], settings) &&
      !knownTool(scope.agent, tool.name).group
    ) {
      return 'unused, but too small to repay a cache of its own';
    }
    const wait = scope.settlesAt - scope.conversations;
    if (wait > 0) return `unused; waits ${conversations(wait)} to spare the cache`;
    const { spares } = knownTool(scope.agent, tool.name);
    return spares
      ? `unused, but ${spares.tool} would grow without it`
      : 'unused, but shares a switch with a tool that stays';
  }
  if (settings.evidence === 'streak') {
    return tool.idle === 0 ? 'called in the last conversation' : `uncalled for ${conversations(tool.idle)} in a row`;
  }
  const behind = conversationsBehind(tool, prior);
  if (tool.used === 0 && behind < settings.minConversations) {
    return `needs ${conversations(settings.minConversations - behind)} more`;
  }
  if (prior && tool.used === 0 && (tool.offered < settings.minConversations || !tool.masked)) {
    return `the organisation calls it in ${percent(prior.rate)} of conversations`;
  }
  if (tool.used === 0) return `never called in ${conversations(tool.offered)}`;
  return `called in ${percent(useRate(tool, prior, settings) ?? 0)} of recent conversations`;
}

/** One sentence for the policy's history. */
export function explainChange(scope: Scope, changed: readonly ToolRecord[], rules: MaskRules): string {
  const priors = priorsFor(scope, rules);
  const byReason = new Map<string, { verb: string; reason: string; names: string[] }>();
  for (const tool of changed) {
    const verb = tool.masked ? 'masked' : 'unmasked';
    const reason = reasonFor(scope, tool, priors.get(tool), rules);
    const entry = byReason.get(verb + reason) ?? { verb, reason, names: [] };
    byReason.set(verb + reason, entry);
    entry.names.push(tool.name);
  }
  const clauses = [...byReason.values()].map(({ verb, reason, names }) => `${verb} ${names.join(', ')} (${reason})`);
  return `For ${scopeName(scope)}: ${clauses.join('; ')}.`;
}

/** Masked tools come first, then the largest. */
export function explainScope(scope: Scope, rules: MaskRules): Omit<ToolScope, 'lever'> {
  const { agent, mode, workload } = scope;
  const priors = priorsFor(scope, rules);
  const forAll = rules.restored.filter((choice) => choice.agent === undefined);
  const tools = scope.tools
    .map((tool): ToolRow => ({
      name: tool.name,
      tokens: loadedTokens(agent, tool),
      deferred: tool.deferred,
      offered: tool.offered,
      used: tool.used,
      useRate: useRate(tool, priors.get(tool), rules.settings),
      masked: tool.masked,
      restored: isRestored(agent, tool.name, rules.restored),
      restoredForAll: isRestored(agent, tool.name, forAll),
      reason: reasonFor(scope, tool, priors.get(tool), rules),
    }))
    .sort((a, b) => Number(b.masked) - Number(a.masked) || (b.tokens ?? 0) - (a.tokens ?? 0));
  const removed = tokensRemoved(agent, scope.tools, maskOf(scope));
  return { agent, mode, workload, conversations: scope.conversations, tokensRemoved: removed, tools };
}
