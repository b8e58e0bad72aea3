import { randomUUID } from 'node:crypto';
import { Controller, Inject } from '@nestjs/common';
import { maySeeAlert } from '@economizer/budgets/visibility';
import { alertText } from '@economizer/budgets/wording';
import { getWebhook, listAlerts, setWebhook, testWebhook } from '@economizer/contracts/api/budgets';
import type { Answer } from '@economizer/contracts/api/route';
import { Alerts } from '@economizer/runtime/alerts';
import { Organisation } from '@economizer/runtime/organisation';
import { Names } from '../access/people/names';
import { seesOtherActors } from '../access/people/visibility';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { AlertSender } from './alert-sender';
import { post, Webhook } from './webhook';

const shown = (url?: string | null): Answer<typeof getWebhook> => ({ host: url ? new URL(url).host : null });

@Controller()
export class AlertsController {
  constructor(
    @Inject(Alerts) private readonly alerts: Alerts,
    @Inject(Webhook) private readonly webhook: Webhook,
    @Inject(AlertSender) private readonly sender: AlertSender,
    @Inject(Names) private readonly names: Names,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listAlerts)
  async list(@Called() { grant, query }: Call<typeof listAlerts>): Promise<Answer<typeof listAlerts>> {
    const seesOthers = seesOtherActors(grant, this.organisation);
    const visible = (await this.alerts.list()).filter(({ alert }) => maySeeAlert(grant, alert, seesOthers));
    visible.sort((a, b) => a.alert.at - b.alert.at).reverse();
    const page = visible.slice(query.offset, query.offset + query.limit);
    const names = await this.names.of(page.flatMap(({ alert }) => alert.actor ?? []));
    return {
      total: visible.length,
      alerts: page.map(({ alert, deliveredAt = null, failure }) => ({
        alert,
        text: alertText(alert, names),
        deliveredAt,
        failure,
      })),
      hasWebhook: (await this.webhook.target()) !== undefined,
    };
  }

  @Serves(getWebhook)
  async show(): Promise<Answer<typeof getWebhook>> {
    return shown((await this.webhook.target())?.url);
  }

  /** It writes its own audit record, which leaves the secret part of the address out. */
  @Serves(setWebhook, { selfAudited: true })
  async set(@Called() { grant, body: { url } }: Call<typeof setWebhook>): Promise<Answer<typeof setWebhook>> {
    const action = `POST ${setWebhook.path}`;
    await this.organisation.append({ type: 'admin-acted', action, input: shown(url) }, grant.actor);
    await this.webhook.set(url);
    this.sender.wake();
    return shown(url);
  }

  @Serves(testWebhook)
  async test(): Promise<Answer<typeof testWebhook>> {
    const target = await this.webhook.target();
    if (!target) throw new Problem(404, 'No webhook is set.');
    const failure = await post(target, "This is a test. Economizer's budget alerts will come here.", randomUUID());
    if (failure) throw new Problem(424, `The test message was not delivered: ${failure.cause}.`);
    return shown(target.url);
  }
}
