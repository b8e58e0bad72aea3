import type { Answer } from './api/route';
import type { getRepositorySavings, ValueReport } from './api/savings';
import type { CacheLifetime } from './names';
import type { Assignment } from './trace';

// Levers are held in maps by name. The cache lifetime also has public fields of its own, which mirror its entries.

type ByLever<Value> = Readonly<Record<string, Value | undefined>>;

const lifetimeOf = (value: string | undefined): CacheLifetime | undefined =>
  (['5m', '1h'] as const).find((lifetime) => value?.startsWith(lifetime));

export const cacheFields = {
  policy: (values: ByLever<string>): { cacheLifetime: CacheLifetime | null } => ({
    cacheLifetime: lifetimeOf(values.cache) ?? null,
  }),
  computed: (usd: ByLever<number>): { cacheUsd: number } => ({ cacheUsd: usd.cache ?? 0 }),
  potential: (usd: ByLever<number>): { cacheLifetimeUsd: number } => ({ cacheLifetimeUsd: usd.cache ?? 0 }),
  replay: (
    dearer: ByLever<number>,
    unknown: ByLever<number>,
  ): Record<'tasksWithDearerCache' | 'tasksWithoutTimes', number> => ({
    tasksWithDearerCache: dearer.cache ?? 0,
    tasksWithoutTimes: unknown.cache ?? 0,
  }),
  repository: (reports: readonly ValueReport[]): Pick<Answer<typeof getRepositorySavings>, 'cache'> => ({
    cache: reports
      .filter(({ lever }) => lever === 'cache')
      .map(({ agent, mode, tasks, savings }) => ({ agent, mode, tasks, advantage: savings['5m'] ?? 0 })),
  }),
};

/** A trace may say it either way. */
export function withBothCacheFields(applied: Assignment['applied']): Assignment['applied'] {
  const { values, cacheLifetime } = applied;
  const entry = values?.cache ?? cacheLifetime;
  if (!entry) return applied;
  const [set, otherwise] = [lifetimeOf(entry.set), lifetimeOf(entry.otherwise)];
  return {
    ...applied,
    values: { ...values, cache: entry },
    ...(set && otherwise && { cacheLifetime: { set, otherwise } }),
  };
}

/** For a policy or a plan that was stored before those had `values`. */
export function withValues<Stored extends { cacheLifetime?: CacheLifetime | null }>(
  policy: Stored,
): Stored & { values: Record<string, string> } {
  return { values: policy.cacheLifetime ? { cache: policy.cacheLifetime } : {}, ...policy };
}
