import { setTimeout as sleep } from 'node:timers/promises';
import { Service as Connection } from '@economizer/adapter/service/service';
import { Outbox } from '@economizer/adapter/spool/outbox';
import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { reportOutcome } from '@economizer/contracts/api/ingest';
import type { TraceBatch } from '@economizer/contracts/trace';
import { scratchFolder } from '../harness/scratch';
import type { Service } from '../harness/service';
import { until } from '../harness/until';
import type { Message } from './load';

/** Generous, since fourteen services may share two cores with other work. */
const patienceMs = 1_200_000;
const retryMs = 500;

export function apiUrls({ cluster, url }: Service): string[] {
  return cluster?.of('api').map((replica) => replica.url) ?? [url];
}

/** Adapters with the real spool and transports: HTTP to every api replica and, in a cluster, as many on NATS. */
export class Fleet {
  /** Batches and verdicts that have been handed over and are not confirmed yet. */
  unconfirmed = 0;
  readonly sent = { http: 0, nats: 0, earlyVerdicts: 0, lateVerdicts: 0 };
  private readonly tokens = new Map<string, string>();
  private turn = 0;

  private constructor(private readonly service: Service) {}

  static async of(service: Service, actors: string[]): Promise<Fleet> {
    const fleet = new Fleet(service);
    for (const actor of actors) {
      fleet.tokens.set(actor, (await service.api.call(issueToken, { body: { actor, trusted: true } })).token);
    }
    return fleet;
  }

  /** Starts adapters of its own, as CI jobs do. Resolves when every message is confirmed, and rejects on any loss. */
  async send(messages: readonly Message[]): Promise<void> {
    const urls = apiUrls(this.service);
    const natsUrl = this.service.servers?.target.natsUrl;
    const ways = urls.flatMap((url) => [
      { ECONOMIZER_URL: url },
      { ECONOMIZER_URL: url, ECONOMIZER_NATS_URL: natsUrl },
    ]);
    const spools = new Map<string, { env: Record<string, string | undefined>; batches: TraceBatch[] }>();
    const verdicts: Promise<void>[] = [];
    for (const message of messages) {
      if ('task' in message) {
        verdicts.push(this.report(message));
        continue;
      }
      const env = { ...ways[this.turn++ % ways.length], ECONOMIZER_TOKEN: this.tokens.get(message.actor) };
      const key = JSON.stringify(env);
      if (!spools.get(key)?.batches.push(message.batch)) spools.set(key, { env, batches: [message.batch] });
    }
    await Promise.all([...verdicts, ...Array.from(spools.values(), ({ env, batches }) => this.deliver(env, batches))]);
  }

  private async deliver(env: Record<string, string | undefined>, batches: TraceBatch[]): Promise<void> {
    const outbox = new Outbox(new Connection({ ...env, ECONOMIZER_HOME: scratchFolder() }));
    this.sent[env.ECONOMIZER_NATS_URL ? 'nats' : 'http'] += batches.length;
    this.unconfirmed += batches.length;
    for (const batch of batches) outbox.add(batch);
    const deadline = Date.now() + patienceMs;
    try {
      for (let left = batches.length; left > 0;) {
        const { spooled, unsaved, dropped, refused, cause } = await outbox.flush(300);
        if (unsaved + dropped + refused > 0) throw new Error(`A batch was lost: ${cause}`);
        if (Date.now() > deadline) throw new Error(`${spooled} batches are still in their spool: ${cause}`);
        this.unconfirmed -= left - spooled;
        if (spooled === left) await sleep(retryMs);
        left = spooled;
      }
    } finally {
      await outbox.close();
    }
  }

  private async report({ actor, task, success }: Extract<Message, { task: string }>): Promise<void> {
    const urls = apiUrls(this.service);
    const tell = () =>
      new ApiClient(urls[this.turn++ % urls.length]!, this.tokens.get(actor)).call(reportOutcome, {
        params: { id: task },
        body: { success },
      });
    this.unconfirmed += 1;
    const { status } = await until('a verdict is taken', () => tell().catch(() => sleep(retryMs)), patienceMs);
    this.sent[status === 'waiting' ? 'earlyVerdicts' : 'lateVerdicts'] += 1;
    this.unconfirmed -= 1;
  }
}
