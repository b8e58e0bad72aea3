import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { monthOf } from '@economizer/budgets/month';
import { alertText } from '@economizer/budgets/wording';
import { hashOf } from '@economizer/contracts/hash';
import { dayMs, dayOf } from '@economizer/format/day';
import { Bus, type StoredDocument } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Log } from '@economizer/platform/service/log';
import { Metrics } from '@economizer/platform/service/metrics';
import { Alerts, alertSubject, type Unsent } from '@economizer/runtime/alerts';
import { Names } from '../access/people/names';
import { post, type Target, Webhook, webhookTimeoutMs } from './webhook';

const what = 'Sending alerts';
/** After this, another replica takes over an alert from one that died while sending it. */
const claimMs = 3 * webhookTimeoutMs;
const longestRetryMs = 15 * 60_000;
const keptMs = 92 * dayMs;

/** Takes alerts to the webhook. A replica claims an alert before it sends it, and a failed one is tried again. */
@Injectable()
export class AlertSender implements OnModuleInit {
  private sending?: Promise<void>;
  private isWanted = false;
  private prunedOn?: string;

  constructor(
    @Inject(Alerts) private readonly alerts: Alerts,
    @Inject(Webhook) private readonly webhook: Webhook,
    @Inject(Names) private readonly names: Names,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
    @Inject(Config) private readonly config: Config,
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(Log) private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.bus.subscribe(alertSubject, () => this.wake(), 'alert-senders');
    const sweep = (): Promise<void> => this.prune().then(() => this.send());
    this.background.run(what, () => this.background.sweep(what, sweep, { vital: false }));
  }

  wake(): void {
    this.background.run(what, () => this.send());
  }

  /** One alert at a time, which keeps them in order and within what a chat service takes. */
  private send(): Promise<void> {
    this.isWanted = true;
    const rounds = async (): Promise<void> => {
      while (this.isWanted) {
        this.isWanted = false;
        await this.sendDue();
      }
    };
    return (this.sending ??= rounds().finally(() => (this.sending = undefined)));
  }

  private async sendDue(): Promise<void> {
    const target = await this.webhook.target();
    const unsent = target ? await this.alerts.unsent() : [];
    this.metrics
      .gauge('economizer_alerts_unsent', 'Budget alerts that the webhook has yet to take.')
      .set(unsent.length);
    for (const found of unsent) {
      if (!target || this.background.ended) return;
      if (found.value.notBefore > Date.now()) continue;
      const claimed = await this.alerts.claim(found, Date.now() + claimMs);
      // After a failure the others wait for the next sweep, which tries the next of them.
      if (claimed && !(await this.deliver(claimed, target))) return;
    }
  }

  /** False where the webhook did not take it. */
  private async deliver(claimed: StoredDocument<Unsent>, target: Target): Promise<boolean> {
    const { key, value } = claimed;
    const { alert, attempts } = value;
    // A slow replica may have queued it again after it was sent.
    if ((await this.alerts.get(key))?.deliveredAt ?? monthOf(alert.at) < monthOf(target.since)) {
      await this.alerts.dequeue(key);
      return true;
    }
    const names = await this.names.of(alert.actor ? [alert.actor] : []);
    const failure = await post(target, alertText(alert, names), hashOf(key));
    if (!failure) {
      await this.alerts.delivered(claimed);
      return true;
    }
    const waitMs = Math.max(this.config.sweepMs * 2 ** (attempts - 1), failure.retryAfterMs ?? 0);
    await this.alerts.failed(claimed, failure.cause, Date.now() + Math.min(waitMs, longestRetryMs));
    this.log.warn({ cause: failure.cause, attempts }, 'An alert was not delivered, and will be sent again');
    return false;
  }

  private async prune(): Promise<void> {
    const now = Date.now();
    if (this.prunedOn === dayOf(now)) return;
    await this.alerts.remove(({ at }) => at < now - keptMs);
    this.prunedOn = dayOf(now);
  }
}
