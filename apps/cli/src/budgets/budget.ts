import { describeBudget } from '@economizer/budgets/wording';
import {
  getWebhook,
  listAlerts,
  listBudgets,
  removeBudget,
  setBudget,
  setWebhook,
  testWebhook,
} from '@economizer/contracts/api/budgets';
import type { Answer } from '@economizer/contracts/api/route';
import { eachPerson, type Scope } from '@economizer/contracts/budgets';
import { connect } from '../server/connect';
import { type JsonOption, report, type RepoOptions } from '../terminal/report';
import { printable } from '../terminal/text';
import { noWebhook, renderAlerts, renderBudgets } from './budget.view';

export interface ScopeOptions extends RepoOptions, Omit<Scope, 'repos'> {
  eachPerson?: boolean;
}

function scopeOf({ team, repo: repos, workload, actor, ...options }: ScopeOptions): Scope {
  if (options.eachPerson && actor !== undefined) throw new Error('Give --each-person or --actor, not both.');
  return { team, repos, workload, actor: options.eachPerson ? eachPerson : actor };
}

export async function list(options: JsonOption): Promise<void> {
  report(options, await connect().call(listBudgets, {}), renderBudgets);
}

export async function set(monthlyUsd: number, options: ScopeOptions & { cap?: boolean }): Promise<void> {
  const budget = await connect().call(setBudget, { body: { ...scopeOf(options), monthlyUsd, cap: options.cap } });
  report(options, budget, ({ notice = '' }) => printable(`Set a ${describeBudget(budget)}. ${notice}`.trim()));
}

export async function remove(options: ScopeOptions): Promise<void> {
  const budget = await connect().call(removeBudget, { body: scopeOf(options) });
  report(options, budget, () => printable(`Removed the ${describeBudget(budget)}.`));
}

export async function alerts(options: JsonOption & { limit: number }): Promise<void> {
  report(options, await connect().call(listAlerts, { query: { limit: options.limit } }), renderAlerts);
}

const renderWebhook = ({ host }: Answer<typeof getWebhook>): string => (host ? `Alerts go to ${host}.` : noWebhook);

export async function showWebhook(options: JsonOption): Promise<void> {
  report(options, await connect().call(getWebhook, {}), renderWebhook);
}

export async function changeWebhook(url: string | null, options: JsonOption): Promise<void> {
  report(options, await connect().call(setWebhook, { body: { url } }), renderWebhook);
}

export const removeWebhook = (options: JsonOption): Promise<void> => changeWebhook(null, options);

export async function tryWebhook(options: JsonOption): Promise<void> {
  report(options, await connect().call(testWebhook, {}), ({ host }) => `${host ?? ''} took the test message.`);
}
