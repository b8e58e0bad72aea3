import { Inject, Injectable } from '@nestjs/common';
import { slackMessage } from '@economizer/budgets/slack';
import { sendRequest, TunnelError } from '@economizer/network/request';
import { Documents } from '@economizer/platform/ports';

/** The address is a secret, so it is kept apart from the audit log and from exports, and can be removed. */
const collection = 'webhook';
const key = 'alerts';

export const webhookTimeoutMs = 15_000;

export interface Target {
  url: string;
  /** Since when there has been a webhook. A changed address keeps it. */
  since: number;
}

export interface Failure {
  /** It holds nothing of the address, nor of the answer's body. */
  cause: string;
  retryAfterMs?: number;
}

/** Undefined where the webhook took the message. A redirect is not followed. `id` is the same for each retry. */
export async function post({ url }: Target, text: string, id: string): Promise<Failure | undefined> {
  const signal = AbortSignal.timeout(webhookTimeoutMs);
  const headers = { 'content-type': 'application/json', 'idempotency-key': id };
  const options = { method: 'POST', headers, body: JSON.stringify(slackMessage(text)), signal, agent: false };
  try {
    const response = await sendRequest(url, options, () => undefined);
    const { statusCode = 0, headers: answered } = response.destroy();
    if (statusCode >= 200 && statusCode < 300) return undefined;
    return {
      cause: `the webhook answered ${statusCode}`,
      retryAfterMs: Number(answered['retry-after']) * 1000 || undefined,
    };
  } catch (error) {
    if (signal.aborted) return { cause: `the webhook gave no answer in ${webhookTimeoutMs / 1000} s` };
    if (error instanceof TunnelError) return { cause: error.message };
    return { cause: `the webhook cannot be reached (${(error as NodeJS.ErrnoException).code ?? 'no code'})` };
  }
}

/** Where alerts go. */
@Injectable()
export class Webhook {
  constructor(@Inject(Documents) private readonly documents: Documents) {}

  async target(): Promise<Target | undefined> {
    return (await this.documents.get<Target>(collection, key))?.value;
  }

  async set(url: string | null): Promise<void> {
    if (url === null) await this.documents.remove(collection, key);
    else await this.documents.update<Target>(collection, key, (old) => ({ url, since: old?.since ?? Date.now() }));
  }
}
