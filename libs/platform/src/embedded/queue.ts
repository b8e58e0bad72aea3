import type { Grant } from '@economizer/contracts/access';
import type { Receipt } from '@economizer/contracts/trace';
import { type Delivery, type Stop, TraceQueue } from '../ports';
import { withDeadline } from '../transport/deadline';
import { busy, InFlight, maxWaitingBytes } from '../transport/in-flight';

type Handler = (delivery: Delivery) => Promise<Receipt>;

interface Waiting {
  delivery: Delivery;
  resolve: (receipt: Receipt) => void;
  reject: (error: unknown) => void;
}

export class MemoryTraceQueue extends TraceQueue {
  private readonly waiting = new Set<Waiting>();
  private waitingBytes = 0;
  private readonly consumers = new Map<InFlight, Handler>();

  async submit(body: Uint8Array, grant: Grant, timeoutMs: number): Promise<Receipt> {
    if (this.waitingBytes + body.length > maxWaitingBytes) return busy;
    let entry!: Waiting;
    const receipt = new Promise<Receipt>((resolve, reject) => {
      entry = { delivery: { body, sender: { grant } }, resolve, reject };
    });
    this.waiting.add(entry);
    this.waitingBytes += body.length;
    this.dispatch();
    try {
      return await withDeadline(timeoutMs, "the recorder's receipt", receipt);
    } finally {
      this.take(entry);
    }
  }

  consume(handler: Handler): Promise<Stop> {
    const inFlight = new InFlight();
    this.consumers.set(inFlight, handler);
    this.dispatch();
    return Promise.resolve(() => {
      this.consumers.delete(inFlight);
      return inFlight.drained();
    });
  }

  backlog(): Promise<number> {
    return Promise.resolve(this.waiting.size);
  }

  private take(entry: Waiting): void {
    if (this.waiting.delete(entry)) this.waitingBytes -= entry.delivery.body.length;
  }

  private dispatch(): void {
    for (const [inFlight, handler] of this.consumers) {
      for (const entry of this.waiting) {
        if (inFlight.full) break;
        this.take(entry);
        const { delivery, resolve, reject } = entry;
        const work = (): Promise<void> => Promise.resolve(delivery).then(handler).then(resolve, reject);
        void inFlight.run(delivery.body.length, work).then(() => this.dispatch());
      }
    }
  }
}
