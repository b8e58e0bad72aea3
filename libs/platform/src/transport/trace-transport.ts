import { type CustomTransportStrategy, Server } from '@nestjs/microservices';
import { lastValueFrom, type Observable } from 'rxjs';
import type { Receipt } from '@economizer/contracts/trace';
import type { Stop, TraceQueue } from '../ports';

/** Hands each delivery to the `@MessagePattern('traces')` handler. Nest's own NATS transport would deliver at most once. */
export class TraceTransport extends Server implements CustomTransportStrategy {
  private stop?: Stop;

  constructor(private readonly queue: TraceQueue) {
    super();
  }

  async listen(ready: (error?: unknown) => void): Promise<void> {
    try {
      const handler = this.getHandlerByPattern('traces');
      if (!handler) throw new Error("No controller has a @MessagePattern('traces') handler.");
      // Nest returns a handler's failure as an Observable: awaiting the handler alone would acknowledge a failed batch.
      this.stop = await this.queue.consume(async (delivery) =>
        lastValueFrom(this.transformToObservable(await handler(delivery)) as Observable<Receipt>),
      );
      ready();
    } catch (error) {
      ready(error);
    }
  }

  async close(): Promise<void> {
    await this.stop?.();
  }

  on(): never {
    throw new Error('The trace transport has no events.');
  }

  unwrap(): never {
    throw new Error('The trace transport does not expose its queue.');
  }
}
