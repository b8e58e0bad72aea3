import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import { Bus } from '../ports';
import { Config } from './config';
import { Log } from './log';

const retryMs = 1_000;

/** Background work, which ends with the service. */
@Injectable()
export class BackgroundTasks implements BeforeApplicationShutdown {
  private readonly ending = new AbortController();
  private readonly running = new Set<Promise<void>>();
  private readonly unfinished = new Set<string>();
  private readonly conditions = new Map<string, () => boolean>();

  constructor(
    @Inject(Config) private readonly config: Config,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Log) private readonly log: Log,
  ) {
    setMaxListeners(0, this.ending.signal);
  }

  get ended(): boolean {
    return this.ending.signal.aborted;
  }

  /** What keeps the service from being ready: vital sweeps that have never succeeded, and unmet conditions. */
  get pending(): string[] {
    for (const [what, isMet] of this.conditions) if (isMet()) this.conditions.delete(what);
    return [...this.unfinished, ...this.conditions.keys()];
  }

  /** Keeps the service from being ready until this has held once. */
  readyAfter(what: string, isMet: () => boolean): void {
    this.conditions.set(what, isMet);
  }

  /** Work that nobody awaits. A failure is logged. */
  run(what: string, work: () => Promise<unknown>, afterMs = 0): void {
    const done = this.attempt(what, work, afterMs).then(() => void this.running.delete(done));
    this.running.add(done);
  }

  /** Runs `work` now, then periodically and after each reconnection to the bus. Resolves after the first attempt. */
  async sweep(what: string, work: () => Promise<unknown>, { vital = true } = {}): Promise<void> {
    let wake = new AbortController();
    if (vital) this.unfinished.add(what);
    const once = async (): Promise<boolean> => {
      wake = new AbortController();
      const succeeded = await this.attempt(what, work, 0);
      if (succeeded) this.unfinished.delete(what);
      return succeeded;
    };
    this.bus.onReconnect(() => wake.abort());
    this.ending.signal.addEventListener('abort', () => wake.abort());
    let succeeded = await once();
    this.run(what, async () => {
      while (!this.ended) {
        const waitMs = succeeded ? this.config.sweepMs : Math.min(retryMs, this.config.sweepMs);
        await sleep(waitMs, undefined, { signal: wake.signal }).catch(() => undefined);
        succeeded = await once();
      }
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.ending.abort();
    await Promise.all(this.running);
  }

  private async attempt(what: string, work: () => Promise<unknown>, afterMs: number): Promise<boolean> {
    try {
      if (afterMs > 0) await sleep(afterMs, undefined, { signal: this.ending.signal });
      if (!this.ended) await work();
      return true;
    } catch (err) {
      if (!this.ended) this.log.error({ err }, `${what} failed`);
      return false;
    }
  }
}
