import { checkCap, setBudget } from '@economizer/contracts/api/budgets';
import type { ApiClient } from '@economizer/network/api-client';
import { until } from '../harness/until';
import { spend } from './spend';

export const capText = (repo: string) => `The monthly cap for ${repo} is reached.`;

/** Gives a repository a cap of $15, and spends it. */
export async function reachCap(api: ApiClient, repo: string) {
  await api.call(setBudget, { body: { repos: repo, monthlyUsd: 15, cap: true } });
  await spend(api, repo, 15);
  await until('the cap is reached', async () => (await api.call(checkCap, { query: { repo } })).reached);
}
