import { Inject, Injectable } from '@nestjs/common';
import { accountOf } from '@economizer/budgets/accounts';
import { meteredUsd, type SpendLine } from '@economizer/budgets/spend';
import { Metrics } from '@economizer/platform/service/metrics';
import type { Snapshot } from './spending';

/** Names come from tokens and traces, so there may be any number of them. */
const maxTeams = 50;
const maxBudgets = 200;

/** This month's spend, for Prometheus. It names no actor, since whoever reaches the port can read it. */
@Injectable()
export class SpendMetrics {
  constructor(@Inject(Metrics) private readonly metrics: Metrics) {}

  show({ lines, budgets, accounts }: Snapshot): void {
    const sum = (amountOf: (line: SpendLine) => number | undefined): number =>
      lines.reduce((total, line) => total + (amountOf(line) ?? 0), 0);
    this.metrics
      .gauge('economizer_month_subscription_usd', "The list price of this month's work under subscriptions.")
      .set(sum(({ amounts }) => amounts.subscription));
    this.metrics
      .gauge('economizer_month_unpriced_requests', "This month's requests that have no price.")
      .set(sum(({ amounts }) => amounts.unpricedRequests));

    const byTeam = new Map<string, number>();
    for (const line of lines) {
      const team = line.team?.toLowerCase() ?? '';
      byTeam.set(team, (byTeam.get(team) ?? 0) + meteredUsd(line));
    }
    const spend = this.metrics.gauge('economizer_month_spend_usd', "This month's metered spend.", ['team']);
    const limit = this.metrics.gauge('economizer_budget_usd', "A budget's monthly amount.", ['budget']);
    const spent = this.metrics.gauge('economizer_budget_spent_usd', "This month's spend under a budget.", ['budget']);
    for (const gauge of [spend, limit, spent]) gauge.reset();
    spend.set({ team: '' }, 0);
    for (const [rank, [team, usd]] of [...byTeam].sort(([, a], [, b]) => b - a).entries())
      spend.inc({ team: rank < maxTeams ? team : '(other)' }, usd);

    const shared = [...budgets.byAccount.values()].filter(({ actor }) => !actor);
    for (const each of shared.sort((a, b) => b.monthlyUsd - a.monthlyUsd).slice(0, maxBudgets)) {
      const budget = accountOf(each);
      limit.set({ budget }, each.monthlyUsd);
      spent.set({ budget }, accounts.get(budget)?.spentUsd ?? 0);
    }
  }
}
