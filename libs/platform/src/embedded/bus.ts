import { Bus, type MessageHandler, type ReportFailure, type Stop } from '../ports';
import { withDeadline } from '../transport/deadline';

interface Subscriber {
  subject: string;
  handler: MessageHandler;
  group: string | symbol;
}

export class MemoryBus extends Bus {
  private readonly subscribers = new Set<Subscriber>();

  constructor(private readonly report: ReportFailure) {
    super();
  }

  publish(subject: string, message: unknown): void {
    for (const answer of this.deliver(subject, message)) {
      answer.catch((error: unknown) => this.report(error, `Handling a message on ${subject} failed`));
    }
  }

  subscribe(subject: string, handler: MessageHandler, group?: string): Promise<Stop> {
    const subscriber = { subject, handler, group: group ?? Symbol() };
    this.subscribers.add(subscriber);
    return Promise.resolve(() => {
      this.subscribers.delete(subscriber);
      return Promise.resolve();
    });
  }

  async request<Reply>(subject: string, message: unknown, timeoutMs: number): Promise<Reply> {
    const answers = this.deliver(subject, message);
    if (answers.length === 0) throw new Error(`Nobody listens on ${subject}.`);
    return (await withDeadline(timeoutMs, `an answer on ${subject}`, Promise.race(answers))) as Reply;
  }

  onReconnect(): void {
    // Within one process no message is lost.
  }

  private deliver(subject: string, message: unknown): Promise<unknown>[] {
    const wildcard = `${subject.slice(0, subject.lastIndexOf('.') + 1)}*`;
    const chosen = new Map<Subscriber['group'], Subscriber>();
    for (const subscriber of this.subscribers) {
      if (subscriber.subject === subject || subscriber.subject === wildcard) chosen.set(subscriber.group, subscriber);
    }
    return Array.from(chosen.values(), ({ handler }) => Promise.resolve().then(() => handler(message, subject)));
  }
}
