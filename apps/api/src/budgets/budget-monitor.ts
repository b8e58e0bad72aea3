import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { accountOf } from '@economizer/budgets/accounts';
import { monthOf } from '@economizer/budgets/month';
import type { Spend } from '@economizer/budgets/spend';
import { dueThresholds, thresholdsReached } from '@economizer/budgets/thresholds';
import { hashOf } from '@economizer/contracts/hash';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Alerts } from '@economizer/runtime/alerts';
import { Organisation } from '@economizer/runtime/organisation';
import { type Snapshot, Spending } from './spending';

const what = 'Checking budgets';
/** Changes that come within this time are checked together. */
const gatherMs = 250;

/** Keeps this month's spend current, and raises an alert for each threshold that a budget reaches. */
@Injectable()
export class BudgetMonitor implements OnApplicationBootstrap {
  private isDue = false;
  private checked?: Snapshot;
  /** By account: the state for which the alerts were last raised. It spares the store a read for each check. */
  private readonly handled = new Map<string, string>();

  constructor(
    @Inject(Spending) private readonly spending: Spending,
    @Inject(Alerts) private readonly alerts: Alerts,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onApplicationBootstrap(): void {
    this.background.run(what, () => this.background.sweep(what, () => this.check(), { vital: false }));
    this.spending.onChange(() => {
      // Without a budget only the metric needs the spend, and the sweep is often enough for that.
      if (this.isDue || this.organisation.state.budgets.size === 0) return;
      this.isDue = true;
      const check = (): Promise<void> => {
        this.isDue = false;
        return this.check();
      };
      this.background.run(what, check, gatherMs + this.spending.restingMs);
    });
  }

  private async check(): Promise<void> {
    if (!this.spending.isLoaded) return;
    const snapshot = await this.spending.current();
    if (snapshot === this.checked) return;
    for (const [account, spend] of snapshot.accounts) {
      const { length: reached } = thresholdsReached(spend);
      const state = `${monthOf(snapshot.at)} ${spend.monthlyUsd} ${spend.cap} ${reached}`;
      if (reached === 0 || this.handled.get(account) === state) continue;
      if (this.background.ended) return;
      await this.raiseDue(snapshot, spend);
      this.handled.set(account, state);
    }
    this.checked = snapshot;
  }

  private async raiseDue(snapshot: Snapshot, spend: Spend): Promise<void> {
    const prefix = `${monthOf(snapshot.at)}/${hashOf(accountOf(spend))}/`;
    const earlier = (await this.alerts.list(prefix)).flatMap(({ alert }) => (alert.kind === 'threshold' ? alert : []));
    for (const percent of dueThresholds(spend, earlier)) {
      const key = `${prefix}${String(percent).padStart(3, '0')}/${hashOf(spend.monthlyUsd, spend.cap)}`;
      for (const standing of await this.spending.withForecasts(snapshot, [spend]))
        await this.alerts.raise(key, { kind: 'threshold', at: snapshot.at, percent, ...standing });
    }
  }
}
