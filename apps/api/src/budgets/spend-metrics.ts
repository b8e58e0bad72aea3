import { Gauge, Registry } from 'prom-client';
import { accountOf } from '@economizer/budgets/accounts';
import { meteredUsd, type SpendLine } from '@economizer/budgets/spend';
import type { Snapshot } from './spending';

/** Names come from tokens and traces, so there may be any number of them. */
const maxTeams = 50;
const maxBudgets = 200;

/** This month's spend, as Prometheus text. It names no actor, since a metric outlives an erasure. */
export function spendMetrics({ lines, budgets, accounts }: Snapshot): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });
  const sum = (amountOf: (line: SpendLine) => number | undefined): number =>
    lines.reduce((total, line) => total + (amountOf(line) ?? 0), 0);
  gauge('economizer_month_subscription_usd', "The list price of this month's work under subscriptions.").set(
    sum(({ amounts }) => amounts.subscription),
  );
  gauge('economizer_month_unpriced_requests', "This month's requests that have no price.").set(
    sum(({ amounts }) => amounts.unpricedRequests),
  );

  const byTeam = new Map<string, number>();
  for (const line of lines) {
    const team = line.team?.toLowerCase() ?? '';
    byTeam.set(team, (byTeam.get(team) ?? 0) + meteredUsd(line));
  }
  const spend = gauge('economizer_month_spend_usd', "This month's metered spend.", ['team']);
  const limit = gauge('economizer_budget_usd', "A budget's monthly amount.", ['budget']);
  const spent = gauge('economizer_budget_spent_usd', "This month's spend under a budget.", ['budget']);
  spend.set({ team: '' }, 0);
  for (const [rank, [team, usd]] of [...byTeam].sort(([, a], [, b]) => b - a).entries())
    spend.inc({ team: rank < maxTeams ? team : '(other)' }, usd);

  const shared = [...budgets.byAccount.values()].filter(({ actor }) => !actor);
  for (const each of shared.sort((a, b) => b.monthlyUsd - a.monthlyUsd).slice(0, maxBudgets)) {
    const budget = accountOf(each);
    limit.set({ budget }, each.monthlyUsd);
    spent.set({ budget }, accounts.get(budget)?.spentUsd ?? 0);
  }
  return registry.metrics();
}
