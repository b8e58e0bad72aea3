import type { Serving } from '@economizer/contracts/learner';
import type { Decisions } from '@economizer/contracts/policy';
import { findScope } from '@economizer/learning/scope';
import { defaultCatalog } from './agents/known';
import { ToolIndex } from './evidence';
import { decideMask, isAudit, maskOf, uncalledTools } from './mask';
import { protectionOf, maskableOf } from './protection';
import { newScope, type PriorTool, type ScopeSection, type ToolSection } from './state';

export function serveTools(
  section: ToolSection | undefined,
  serving: Serving<PriorTool[]>,
): Pick<Decisions, 'maskedTools' | 'relevanceJudge'> {
  const { masked, uncalled } = toolsFor(section, serving);
  const { settings, audience, modelAvailable } = serving;
  const judged = settings.tools.relevanceJudge && modelAvailable && audience.mode === 'headless';
  return { maskedTools: masked, relevanceJudge: judged && uncalled.length > 0 };
}

/** The audience's mask, and the tools that the relevance judge may add to it. A re-audit has neither. */
export function toolsFor(
  section: ToolSection | undefined,
  serving: Omit<Serving<PriorTool[]>, 'modelAvailable'>,
): { masked: string[]; uncalled: string[] } {
  const { audience } = serving;
  const rules = { settings: serving.settings.tools, restored: section?.restored ?? [], prior: serving.prior ?? [] };

  const firstTask = (): Pick<ScopeSection, 'masked' | 'uncalled' | 'audit'> => {
    const scope = newScope(audience);
    decideMask(scope, rules);
    const masked = maskOf(scope);
    if (!rules.settings.relevanceJudge) return { masked };
    const records = new ToolIndex(scope);
    for (const { name, deferred } of defaultCatalog(audience.agent)) records.add(name, deferred);
    return { masked, uncalled: uncalledTools(scope, rules), audit: isAudit(1, rules.settings) || undefined };
  };
  const { masked, uncalled = [], audit } = findScope(section?.scopes ?? [], audience) ?? firstTask();
  if (audit) return { masked: [], uncalled: [] };

  // Today's settings may keep a tool that the section, made under older ones, masks.
  const allowed = (names: string[]): string[] => {
    const kept = names.filter((name) => protectionOf(audience, { name }, rules));
    return maskableOf(audience.agent, names, kept);
  };
  return { masked: allowed(masked), uncalled: allowed(uncalled) };
}
