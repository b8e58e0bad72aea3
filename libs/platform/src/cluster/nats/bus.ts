import { ErrorCode, headers, type Msg, NatsError, ServiceErrorHeader } from 'nats';
import { subjects } from '@economizer/contracts/subjects';
import { Bus, type MessageHandler, type ReportFailure, type Stop } from '../../ports';
import type { NatsLink } from './link';

const encode = (message: unknown): string => JSON.stringify(message ?? null);

/** NATS does not check a sender's right to its reply subject, so an answer goes only to an inbox of the sender's own. */
function mayAnswer({ subject, reply = '' }: Msg): boolean {
  const actor = subject.slice(subject.lastIndexOf('.') + 1);
  return reply.startsWith('_INBOX.') || reply.startsWith(subjects.receipt(actor, ''));
}

export class NatsBus extends Bus {
  constructor(
    private readonly link: NatsLink,
    private readonly report: ReportFailure,
  ) {
    super();
  }

  publish(subject: string, message: unknown): void {
    try {
      this.link.current?.publish(subject, encode(message));
    } catch (error) {
      this.report(error, `Publishing on ${subject} failed`);
    }
  }

  subscribe(subject: string, handler: MessageHandler, group?: string): Promise<Stop> {
    const receive = (message: Msg): void => {
      this.handle(message, handler).catch((error: unknown) => {
        this.report(error, `Handling a message on ${message.subject} failed`);
      });
    };
    return this.link.subscribe(subject, receive, group);
  }

  async request<Reply>(subject: string, message: unknown, timeoutMs: number): Promise<Reply> {
    const asked = this.link.connection().request(subject, encode(message), { timeout: timeoutMs });
    const answer = await asked.catch((error: unknown) => {
      const unheard = error instanceof NatsError && error.code === (ErrorCode.NoResponders as string);
      throw new Error(unheard ? `Nobody listens on ${subject}.` : `No answer came on ${subject}.`, { cause: error });
    });
    const failure = answer.headers?.get(ServiceErrorHeader);
    if (failure) throw new Error(failure);
    return answer.json<Reply>();
  }

  onReconnect(listener: () => void): void {
    this.link.onConnect(listener);
  }

  private async handle(message: Msg, handler: MessageHandler): Promise<void> {
    try {
      const answer = await handler(message.json(), message.subject);
      if (mayAnswer(message)) message.respond(encode(answer));
    } catch (error) {
      const failure = headers();
      // What went wrong is for our log: the sender may be an adapter.
      failure.set(ServiceErrorHeader, `The request on ${message.subject} failed.`);
      if (mayAnswer(message)) message.respond(undefined, { headers: failure });
      throw error;
    }
  }
}
