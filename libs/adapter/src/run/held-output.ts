import type { Retry } from '../agents/agent';
import { type Sink, sinkTo } from './output-filter';

/** Passes an agent's standard output on but for its result, which waits until it is known that no attempt follows. */
export class HeldOutput {
  private readonly sink = sinkTo('stdout');
  private attempt = 1;
  private held = '';
  private partial = '';

  constructor(private readonly stream: Retry['stream']) {}

  readonly write: Sink = (chunk) => {
    const { stream, attempt } = this;
    const end = stream ? chunk.lastIndexOf('\n') + 1 : 0;
    const lines = end > 0 ? (this.partial + chunk.slice(0, end)).split(/(?<=\n)/) : [];
    this.partial = end > 0 ? chunk.slice(end) : this.partial + chunk;
    let ready = '';
    for (const line of lines) {
      this.held += attempt > 1 ? (stream?.later(line, attempt) ?? '') : line;
      if (!stream?.closing.test(line)) [ready, this.held] = [ready + this.held, ''];
    }
    return ready ? this.sink(ready) : Promise.resolve(undefined);
  };

  /** Another attempt follows, and will have the result. */
  discard(): void {
    this.attempt++;
    this.held = this.partial = '';
  }

  async release(): Promise<void> {
    await this.sink(this.held + this.partial);
  }
}
