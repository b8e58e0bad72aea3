import { conversationKeyOf, conversationKeysIn } from '@economizer/learning/conversation-key';
import type { Digest } from '@economizer/contracts/digest';
import { type Learner, type EvolveContext, priorGroup } from '@economizer/contracts/learner';
import { putLast } from '@economizer/learning/recency';
import { findScope, type ScopeKey, scopeKeyOf, scopesKept } from '@economizer/learning/scope';
import type { ToolSettings } from '@economizer/contracts/tools';
import { countTask } from './evidence';
import { explainChange } from './explain';
import { decideMask, isAudit, maskOf, type MaskRules, uncalledTools } from './mask';
import { poolPriors, ratesOf } from './prior';
import { covers } from './protection';
import {
  type CountedConversation,
  newScope,
  type PriorTool,
  type Scope,
  type ToolShapes,
  type ToolState,
} from './state';

export const toolStats: Learner<ToolShapes> = {
  name: 'tool-stats',
  version: 3,
  initial: () => ({ scopes: [], restored: [], priors: {} }),
  needs: conversationKeysIn,

  evolve(state, { event }, context) {
    switch (event.type) {
      case 'task-closed':
        learnFrom(state, event.digest, context);
        return;
      case 'task-corrected':
        if ('calls' in event.before) learnFrom(state, event.digest, context);
        return;
      case 'tool-restored':
      case 'tool-released':
        state.restored = state.restored.filter((choice) => !covers(event, choice));
        if (event.type === 'tool-restored') state.restored.push({ tool: event.tool, agent: event.agent });
        // A person's decision does not wait for a mask to settle.
        else for (const scope of state.scopes) scope.settlesAt = 0;
        break;
      case 'prior-adopted':
        if (event.learner !== toolStats.name) return;
        state.priors[event.group] = (event.prior ?? []) as PriorTool[];
        break;
      case 'settings-adopted':
        break;
      default:
        return;
    }
    for (const scope of state.scopes) decide(state, scope, context);
  },

  section: (state, { tools: settings }) => ({
    restored: [...state.restored],
    scopes: state.scopes.map((scope) => ({
      ...scopeKeyOf(scope),
      masked: maskOf(scope),
      audit: isAudit(scope.conversations + 1, settings) || undefined,
      uncalled: settings.relevanceJudge ? uncalledTools(scope, { settings, restored: state.restored }) : undefined,
      rates: ratesOf(scope),
    })),
  }),

  priors: poolPriors,
};

export function rulesFor(state: ToolState, scope: ScopeKey, settings: ToolSettings): MaskRules {
  return { settings, restored: state.restored, prior: state.priors[priorGroup(scope)] ?? [] };
}

/** A run that failed before its model could call anything says nothing about tools. */
function isEvidence(task: Digest): boolean {
  return task.calls.length > 0 || (task.turnCount > 0 && task.ending === 'completed');
}

function learnFrom(state: ToolState, task: Digest, context: EvolveContext<ToolShapes>): void {
  if (context.late || !isEvidence(task)) return;
  const settings = context.settings.tools;
  const scope = findScope(state.scopes, task) ?? newScope(task);
  putLast(state.scopes, scope, state.scopes.lastIndexOf(scope), scopesKept);
  if (scope.conversations === 0) decide(state, scope, context);

  const key = conversationKeyOf(task);
  const earlier = context.records.get(key) as CountedConversation | undefined;
  const counted = earlier ?? { used: [], audit: countConversation(scope, task, settings) };
  countTask(scope, counted, !earlier, task, settings);
  context.records.set(key, counted);
  decide(state, scope, context);
}

/** Gives whether the new conversation is a re-audit. */
function countConversation(scope: Scope, task: Digest, settings: ToolSettings): boolean {
  scope.conversations += 1;
  // Tasks that overlap end in another order than they began, so one that ran without the mask is a re-audit too.
  const unmasked = task.assignment?.applied.maskedTools.length === 0 && scope.tools.some(({ masked }) => masked);
  return isAudit(scope.conversations, settings) || (unmasked && settings.auditEvery > 0);
}

function decide(state: ToolState, scope: Scope, context: EvolveContext<ToolShapes>): void {
  const rules = rulesFor(state, scope, context.settings.tools);
  const changed = decideMask(scope, rules);
  if (changed.length > 0) context.explain(explainChange(scope, changed, rules));
}
