import { priorGroup } from '@economizer/contracts/learner';
import { knownTool } from './agents/known';
import type { PriorTool, Scope, ToolRecord, ToolSection } from './state';

/** A scope counts as at most this many conversations, so that a busy one does not speak for the organisation. */
const mostCounted = 20;

/** One repository's habits, or its private tools, are not the organisation's. */
const leastRepositories = 2;

/** Coarse, so that sections and priors seldom change. */
const rounded = (rate: number): number => Math.round(rate * 100) / 100;

export function ratesOf(scope: Scope): PriorTool[] {
  const isOptional = ({ name, core }: ToolRecord): boolean =>
    !core && (knownTool(scope.agent, name).role ?? 'interactive') === 'interactive';
  return scope.tools
    .filter((tool) => tool.offered > 0 && tool.soleActor === undefined && isOptional(tool))
    .map(({ name, offered, uses, weight, deferred }) => ({
      name,
      offered: Math.min(offered, mostCounted),
      rate: rounded(uses / weight),
      deferred: deferred || undefined,
    }));
}

interface Pool {
  offered: number;
  uses: number;
  deferred: number;
  repositories: Set<ToolSection>;
}

/** The organisation's use rates, for each agent and mode. */
export function poolPriors(sections: readonly ToolSection[]): [group: string, prior: PriorTool[]][] {
  const groups = new Map<string, Map<string, Pool>>();
  for (const section of sections) {
    for (const scope of section.scopes) {
      const pools = groups.get(priorGroup(scope)) ?? new Map<string, Pool>();
      groups.set(priorGroup(scope), pools);
      for (const { name, offered, rate, deferred } of scope.rates) {
        const pool = pools.get(name) ?? { offered: 0, uses: 0, deferred: 0, repositories: new Set() };
        pools.set(name, pool);
        pool.offered += offered;
        pool.uses += offered * rate;
        if (deferred) pool.deferred += offered;
        pool.repositories.add(section);
      }
    }
  }
  return [...groups].flatMap(([group, pools]) => {
    const prior = [...pools]
      .filter(([, { repositories }]) => repositories.size >= leastRepositories)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { offered, uses, deferred }]): PriorTool => ({
        name,
        offered: Math.min(offered, mostCounted),
        rate: rounded(uses / offered),
        deferred: deferred * 2 > offered || undefined,
      }));
    return prior.length > 0 ? [[group, prior]] : [];
  });
}
