import { randomUUID } from 'node:crypto';
import { ErrorCode, headers, type Msg, NatsError } from 'nats';
import type { Grant } from '@economizer/contracts/access';
import { receiptHeader, subjects } from '@economizer/contracts/subjects';
import type { Receipt } from '@economizer/contracts/trace';
import { type Delivery, type ReportFailure, type Stop, TraceQueue } from '../../ports';
import { withDeadline } from '../../transport/deadline';
import { busy, maxWaitingBytes } from '../../transport/in-flight';
import { TraceConsumer } from './consumer';
import type { NatsLink } from './link';
import { consumerName, ensureStream, grantHeader, jetStreamCode, relayedReceipt, streamName } from './stream';

export class JetStreamTraceQueue extends TraceQueue {
  private readonly instance = randomUUID();
  private readonly awaited = new Map<string, (receipt: Receipt) => void>();
  private listening?: Promise<Stop>;
  private submitted = 0;
  private waitingBytes = 0;

  constructor(
    private readonly link: NatsLink,
    private readonly report: ReportFailure,
  ) {
    super();
    // Their receipts may have been lost with the connection: the senders need not wait to learn that.
    link.onConnect(() => this.awaited.forEach((resolve) => resolve(busy)));
  }

  async submit(body: Uint8Array, grant: Grant, timeoutMs: number): Promise<Receipt> {
    if (this.waitingBytes + body.length > maxWaitingBytes) return busy;
    const nonce = `${this.instance}.${++this.submitted}`;
    const receipt = new Promise<Receipt>((resolve) => this.awaited.set(relayedReceipt(nonce), resolve));
    this.waitingBytes += body.length;
    try {
      const answered = this.relay(body, grant, nonce).then((taken) => (taken ? receipt : busy));
      return await withDeadline(timeoutMs, "the recorder's receipt", answered);
    } finally {
      this.waitingBytes -= body.length;
      this.awaited.delete(relayedReceipt(nonce));
    }
  }

  consume(handler: (delivery: Delivery) => Promise<Receipt>): Promise<Stop> {
    const consumer = new TraceConsumer(this.link, handler, this.report);
    return Promise.resolve(() => consumer.stop());
  }

  async backlog(): Promise<number> {
    const nats = this.link.connection();
    await ensureStream(nats);
    const { consumers } = await nats.jetstreamManager({ checkAPI: false });
    return (await consumers.info(streamName, consumerName)).num_pending;
  }

  /** False when the stream is full. */
  private async relay(body: Uint8Array, grant: Grant, nonce: string): Promise<boolean> {
    const receive = (message: Msg): void => this.awaited.get(message.subject)?.(message.json());
    await (this.listening ??= this.link.subscribe(relayedReceipt(`${this.instance}.*`), receive));
    const header = headers();
    header.set(receiptHeader, nonce);
    header.set(grantHeader, Buffer.from(JSON.stringify(grant)).toString('base64'));
    const nats = this.link.connection();
    const publish = (): Promise<unknown> => nats.jetstream().publish(subjects.relayed, body, { headers: header });
    try {
      await publish().catch(async (error: unknown) => {
        const noStream =
          error instanceof NatsError && !error.api_error && error.code === (ErrorCode.NoResponders as string);
        if (!noStream) throw error;
        await ensureStream(nats);
        await publish();
      });
      return true;
    } catch (error) {
      if (jetStreamCode(error) === 503) return false;
      throw error;
    }
  }
}
