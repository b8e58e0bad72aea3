import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type ConnectionOptions, type Msg, type NatsConnection, type Subscription } from 'nats';
import { natsOptionsOf } from '@economizer/network/nats-options';
import type { ReportFailure, Stop } from '../../ports';

export const retryMs = 250;

const options: ConnectionOptions = {
  name: 'economizer',
  timeout: 3_000,
  // The client can only reconnect once it has connected; one loop of ours serves for both.
  reconnect: false,
  // A server that vanished without closing the socket is noticed after two unanswered pings.
  pingInterval: 5_000,
  noAsyncTraces: true,
};

interface Interest {
  subject: string;
  queue?: string;
  receive: (message: Msg) => void;
  subscription?: Subscription;
}

/** A connection to NATS that is made again whenever it is lost, with its subscriptions. */
export class NatsLink {
  /** Undefined while NATS is away. */
  current?: NatsConnection;
  closed = false;
  /** Resolves after the first attempt, whatever came of it. */
  readonly tried: Promise<unknown>;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly interests = new Set<Interest>();
  private readonly running: Promise<void>;

  constructor(
    urls: string,
    private readonly report: ReportFailure,
    credentialsFile?: string,
  ) {
    this.tried = once(this.events, 'tried');
    this.running = this.keepConnected({ ...options, ...natsOptionsOf(urls, credentialsFile) });
  }

  connection(): NatsConnection {
    if (!this.current) throw new Error('NATS cannot be reached.');
    return this.current;
  }

  /** Called when the server knows every subscription again. */
  onConnect(listener: () => void): void {
    this.events.on('connect', listener);
  }

  async subscribe(subject: string, receive: Interest['receive'], queue?: string): Promise<Stop> {
    const interest: Interest = { subject, receive, queue };
    this.interests.add(interest);
    if (this.current) this.attach(this.current, interest);
    await this.flushed();
    return () => {
      this.interests.delete(interest);
      interest.subscription?.unsubscribe();
      return this.flushed();
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.flushed();
    await this.current?.close();
    await this.running;
  }

  /** Resolves when the server has all that was sent, or the connection is gone. */
  private async flushed(): Promise<void> {
    await Promise.race([this.current?.flush(), this.current?.closed()]).catch(() => undefined);
  }

  private attach(nats: NatsConnection, interest: Interest): void {
    if (nats.isClosed()) return;
    const { subject, queue, receive } = interest;
    interest.subscription = nats.subscribe(subject, {
      queue,
      callback: (error, message) => (error ? this.report(error, `NATS refused ${subject}`) : receive(message)),
    });
  }

  private async keepConnected(settings: ConnectionOptions): Promise<void> {
    let lastFailure = '';
    while (!this.closed) {
      try {
        await this.hold(await connect(settings));
        lastFailure = '';
      } catch (error) {
        if (String(error) !== lastFailure) this.report(error, 'NATS cannot be reached');
        lastFailure = String(error);
        this.events.emit('tried');
        await sleep(retryMs);
      }
    }
  }

  private async hold(nats: NatsConnection): Promise<void> {
    if (this.closed) return nats.close();
    this.current = nats;
    for (const interest of this.interests) this.attach(nats, interest);
    void this.flushed().then(() => {
      this.events.emit('connect');
      this.events.emit('tried');
    });
    await nats.closed();
    this.current = undefined;
  }
}
