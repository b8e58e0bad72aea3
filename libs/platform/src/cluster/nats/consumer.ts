import { setTimeout as sleep } from 'node:timers/promises';
import type { ConsumerMessages, JsMsg, NatsConnection } from 'nats';
import { grantSchema } from '@economizer/contracts/access';
import { actorIdSchema } from '@economizer/contracts/names';
import { receiptHeader, subjects } from '@economizer/contracts/subjects';
import type { Receipt } from '@economizer/contracts/trace';
import type { Delivery, ReportFailure } from '../../ports';
import { busy, InFlight } from '../../transport/in-flight';
import { type NatsLink, retryMs } from './link';
import { consumerName, ensureStream, grantHeader, maxDeliveries, relayedReceipt, streamName } from './stream';

/** Batches fetched ahead of the handler; the rest wait on the server's disk. */
const fetchedAhead = 8;

/** Throws where the subject or the grant names no sender. */
function senderOf({ subject, headers }: JsMsg): Delivery['sender'] {
  if (subject !== subjects.relayed) return { actor: actorIdSchema.parse(subject.slice(subjects.traces('').length)) };
  const grant = Buffer.from(headers?.get(grantHeader) ?? '', 'base64').toString();
  return { grant: grantSchema.parse(JSON.parse(grant)) };
}

function receiptSubject({ headers }: JsMsg, sender: Delivery['sender']): string | undefined {
  const nonce = headers?.get(receiptHeader) ?? '';
  if (!/^[\w.-]{1,128}$/.test(nonce) || nonce.split('.').includes('')) return undefined;
  return 'actor' in sender ? subjects.receipt(sender.actor, nonce) : relayedReceipt(nonce);
}

/** One recorder's consumer of the trace queue. It recovers from a lost connection and from a deleted stream. */
export class TraceConsumer {
  private readonly inFlight = new InFlight();
  private messages?: ConsumerMessages;
  private stopped = false;
  private readonly running: Promise<void>;

  constructor(
    private readonly link: NatsLink,
    private readonly handler: (delivery: Delivery) => Promise<Receipt>,
    private readonly report: ReportFailure,
  ) {
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.messages?.stop();
    await this.running;
    await this.inFlight.drained();
  }

  private isWanted(): boolean {
    return !this.stopped && !this.link.closed;
  }

  private async run(): Promise<void> {
    let lastFailure = '';
    while (this.isWanted()) {
      try {
        if (this.link.current) await this.consume(this.link.current);
      } catch (error) {
        if (String(error) !== lastFailure) this.report(error, 'Reading the trace queue failed');
        lastFailure = String(error);
      }
      if (this.isWanted()) await sleep(retryMs);
    }
  }

  private async consume(nats: NatsConnection): Promise<void> {
    await ensureStream(nats);
    const consumer = await nats.jetstream().consumers.get(streamName, consumerName);
    const options = { max_messages: fetchedAhead, expires: 10_000, abort_on_missing_resource: true };
    const messages = (this.messages = await consumer.consume(options));
    if (this.stopped) messages.stop();
    void nats.closed().then(() => messages.stop());
    for await (const message of messages) {
      await this.inFlight.room();
      void this.inFlight.run(message.data.length, () =>
        this.deliver(message).catch((error: unknown) => {
          this.report(error, `A batch on ${message.subject} was given up`);
          if (!nats.isClosed()) message.term();
        }),
      );
    }
  }

  private async deliver(message: JsMsg): Promise<void> {
    const sender = senderOf(message);
    const answer = (receipt: Receipt): void => {
      const subject = receiptSubject(message, sender);
      if (subject) this.link.current?.publish(subject, JSON.stringify(receipt));
    };
    try {
      answer(await this.handler({ body: message.data, sender }));
      message.ack();
    } catch (error) {
      const { deliveryCount } = message.info;
      if (deliveryCount >= maxDeliveries) {
        answer(busy);
        throw error;
      }
      message.nak(100 * 3 ** (deliveryCount - 1));
    }
  }
}
