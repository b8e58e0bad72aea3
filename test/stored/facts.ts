import { getConfig, listTokens } from '@economizer/contracts/api/admin';
import { listAliases } from '@economizer/contracts/api/aliases';
import { listBudgets } from '@economizer/contracts/api/budgets';
import type { ApiClient } from '@economizer/network/api-client';
import { auditLog, listParked } from '@economizer/contracts/api/data';
import { getPolicy, policyHistory } from '@economizer/contracts/api/policy';
import { getSavings } from '@economizer/contracts/api/savings';
import { listSkills } from '@economizer/contracts/api/skills';
import { listTasks } from '@economizer/contracts/api/tasks';
import { listTools } from '@economizer/contracts/api/tools';
import { listTrials } from '@economizer/contracts/api/trials';
import { learned, request } from '../harness/batches';

// Every sample shares these, so none may change.
export const repos = { shop: 'example.com/acme/shop', web: 'example.com/acme/web', gone: 'example.com/acme/gone' };
export const sampleSecret = 'eco_sample';
/** Its first three events and a verdict are stored; its end never came. */
export const openTask = { conversation: 'unfinished' };
/** From storage format 2 on, a sample knows which task has this request. */
export const knownRequest = { ...request(), id: 'request-of-the-sample' };

/** Fifty years, so that nothing in a sample expires or counts as abandoned. */
export const timeless = { ECONOMIZER_RETENTION_DAYS: '18250', ECONOMIZER_ABANDON_MINUTES: '26280000' };

export const audienceOf = (repo: string) => ({ repo, agent: 'claude-code', mode: 'headless' as const });

/** What was recorded and what people decided. Prices and what rules conclude may change with a release, and are left out. */
export async function factsOf(api: ApiClient, heads: Record<string, number>) {
  for (const [repo, head] of Object.entries(heads)) await learned(api, repo, head);
  const { tasks, requests, tokens } = await api.call(getSavings, { query: {} });
  const { overrides, capture } = await api.call(getConfig, { query: {} });
  const query = { repo: repos.shop };
  const listed = await Promise.all(Object.keys(heads).map((repo) => api.call(listTasks, { query: { repo } })));
  const tools = (await api.call(listTools, { query })).scopes.flatMap((scope) => scope.tools);
  const { frozen, versions } = await api.call(policyHistory, { query: audienceOf(repos.web) });
  return {
    totals: { tasks, requests, tokens },
    tasks: listed.flatMap((page) => page.tasks.map(({ id, turnCount, outcome }) => ({ id, turnCount, outcome }))),
    tokens: (await api.call(listTokens, {})).tokens,
    settings: { overrides, capture },
    aliases: (await api.call(listAliases, {})).aliases,
    budgets: (await api.call(listBudgets, {})).budgets.map(({ team, monthlyUsd, cap }) => [team, monthlyUsd, cap]),
    pinned: (await api.call(listSkills, { query })).skills.filter(({ pinned }) => pinned).map(({ id }) => id),
    restored: tools.filter(({ restored }) => restored).map(({ name }) => name),
    rollback: {
      isServedVersion: versions.some(({ policy }) => policy.version === frozen),
      skills: (await api.call(getPolicy, { query: audienceOf(repos.web) })).skills,
    },
    trials: (await api.call(listTrials, { query: {} })).trials.map(({ id, lever, status, rulings }) => {
      return { id, lever, status, rulings: rulings.map(({ outcome }) => outcome) };
    }),
    parked: (await api.call(listParked, {})).batches,
    audit: (await api.call(auditLog, { query: {} })).entries.map(({ actor, action }) => `${actor}: ${action}`),
  };
}
