import { randomUUID } from 'node:crypto';
import { connect, headers, type NatsConnection } from 'nats';
import { natsOptionsOf } from '@economizer/network/nats-options';
import { receiptHeader, subjects } from '@economizer/contracts/subjects';
import { fields } from '@economizer/traces/fields';
import { isReceipt, judgeTimeoutMs, receiptTimeoutMs, type Transport } from './transport';

export interface NatsAccess {
  /** One or more, with commas between. */
  urls: string;
  credentialsFile?: string;
  actor(): Promise<string | undefined>;
}

const connectTimeoutMs = 3_000;

async function open(access: NatsAccess): Promise<{ nats: NatsConnection; actor: string }> {
  const actor = await access.actor();
  if (!actor) throw new Error('the service has not said which actor this token belongs to');
  const nats = await connect({
    ...natsOptionsOf(access.urls, access.credentialsFile),
    // The one subject tree that an adapter may listen to.
    inboxPrefix: subjects.receipt(actor, 'inbox'),
    timeout: connectTimeoutMs,
    // The outbox backs off and tries again by itself.
    reconnect: false,
  });
  return { nats, actor };
}

/**
 * NATS knows only the actor, where the api knows the token. So a batch that is refused for lack of access is sent to the api: it
 * takes the admin's token, and its answer to an expired one leaves the batch in the spool.
 */
export function natsTransport(access: NatsAccess, http: Transport): Transport {
  let opened: ReturnType<typeof open> | undefined;
  const connected = (): ReturnType<typeof open> => {
    if (opened) return opened;
    const opening = (opened = open(access));
    const forget = (): void => {
      if (opened === opening) opened = undefined;
    };
    opening.then(({ nats }) => nats.closed()).then(forget, forget);
    return opening;
  };

  return {
    async send(batch) {
      const { nats, actor } = await connected();
      const nonce = randomUUID();
      const receipts = nats.subscribe(subjects.receipt(actor, nonce), { max: 1, timeout: receiptTimeoutMs });
      const header = headers();
      header.set(receiptHeader, nonce);
      try {
        // With a message id, JetStream's duplicate filter would swallow the resend of a batch that it had lost.
        await nats.jetstream().publish(subjects.traces(actor), batch, { headers: header });
        for await (const message of receipts) {
          const receipt = message.json();
          if (!isReceipt(receipt)) break;
          return receipt.status === 'refused' && receipt.cause === 'forbidden' ? await http.send(batch) : receipt;
        }
        throw new Error('NATS gave no receipt');
      } finally {
        receipts.unsubscribe();
      }
    },
    async ask(judge, question) {
      const { nats, actor } = await connected();
      const answer = await nats.request(subjects.judge(judge, actor), JSON.stringify(question), {
        timeout: judgeTimeoutMs,
      });
      const verdict = answer.json();
      return fields(verdict).status === 401 ? http.ask(judge, question) : verdict;
    },
    async close() {
      const closing = opened;
      opened = undefined;
      await closing?.then(({ nats }) => nats.close()).catch(() => undefined);
    },
  };
}
