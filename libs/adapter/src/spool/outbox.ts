import { setTimeout as sleep } from 'node:timers/promises';
import type { TraceBatch } from '@economizer/contracts/trace';
import { within } from '@economizer/network/deadline';
import type { Service } from '../service/service';
import { Spool, type Spooled } from './spool';

const backoffMs = { first: 200, most: 30_000 };
/** After this many batches in a row got no receipt, the service is taken to be down. Fewer may be the batches' fault. */
const failuresPerRound = 3;
/** For batches that the disk would not take. */
const memoryChars = 8 * 2 ** 20;

/** What did not reach the service. */
export interface Shortfall {
  /** On disk, for a later process to send. */
  spooled: number;
  /** In memory only, since the disk would not take them. */
  unsaved: number;
  /** Removed, oldest first, because the spool was full. */
  dropped: number;
  refused: number;
  cause?: string;
}

/** Spools batches and sends them, with back-off. Only the recorder's receipt releases one. */
export class Outbox {
  readonly spool: Spool;
  private readonly unsaved: string[] = [];
  private readonly lost = { dropped: 0, refused: 0 };
  private cause?: string;
  private writing = Promise.resolve();
  private round?: Promise<boolean>;
  private failures = 0;
  private busyUntil = 0;
  private retry?: NodeJS.Timeout;
  /** When it was last woken. Batches that other processes have added since are theirs to send. */
  private dueUntil = Date.now();

  constructor(private readonly service: Service) {
    this.spool = new Spool(service.spoolFolder, service.options.spoolBytes);
  }

  add(batch: TraceBatch): void {
    const text = JSON.stringify(batch);
    this.writing = this.writing.then(async () => {
      const dropped = await this.spool.add(text).catch(() => this.keepInMemory(text));
      this.lost.dropped += dropped;
      this.wake();
    });
  }

  /** Starts to send in the background, unless it is backing off. */
  wake(): void {
    this.dueUntil = Date.now();
    if (!this.retry) void this.send();
  }

  /** Sends until nothing is left or the time is up. */
  async flush(ms: number): Promise<Shortfall> {
    const until = performance.now() + ms;
    const left = (): number => until - performance.now();
    await this.writing;
    for (let wait = backoffMs.first; left() > 0; wait *= 2) {
      if (await within(left(), this.send())) break;
      const pause = Math.max(wait, this.busyUntil - performance.now());
      if (pause >= left()) break;
      await sleep(pause);
    }
    const spooled = (await this.due()).length;
    return { ...this.lost, spooled, unsaved: this.unsaved.length, cause: this.cause ?? 'no answer in time' };
  }

  /** What is left stays in the spool. */
  async close(): Promise<void> {
    clearTimeout(this.retry);
    await within(backoffMs.first, this.service.close());
  }

  private async due(): Promise<Spooled[]> {
    // One from the future was added before the clock was set back.
    return (await this.spool.list()).filter(({ at }) => at <= this.dueUntil || at > Date.now());
  }

  private keepInMemory(text: string): number {
    this.unsaved.push(text);
    let [chars, dropped] = [this.unsaved.reduce((sum, each) => sum + each.length, 0), 0];
    for (; chars > memoryChars; dropped++) chars -= this.unsaved.shift()?.length ?? chars;
    return dropped;
  }

  /** Tells whether nothing is left. */
  private send(): Promise<boolean> {
    clearTimeout(this.retry);
    this.retry = undefined;
    return (this.round ??= this.sendAll().then((done) => {
      this.round = undefined;
      this.failures = done ? 0 : this.failures + 1;
      // Jitter, so that a fleet does not come back all at once.
      const wait = Math.min(backoffMs.most, backoffMs.first * 2 ** this.failures) * (0.5 + Math.random() / 2);
      const pause = Math.max(wait, this.busyUntil - performance.now());
      if (!done) this.retry = setTimeout(() => void this.send(), pause).unref();
      return done;
    }));
  }

  private async sendAll(): Promise<boolean> {
    const tried = new Set<string>();
    let failed = 0;
    for (let text = this.unsaved[0]; text !== undefined; text = this.unsaved[0]) {
      if (!(await this.deliver(text))) return false;
      if (this.unsaved[0] === text) this.unsaved.shift();
    }
    for (;;) {
      const writing = this.writing;
      const due = await this.due();
      const waiting = due.filter(({ id, isClaimed }) => !isClaimed && !tried.has(id));
      if (waiting.length === 0 && writing === this.writing) return due.length === 0 && this.unsaved.length === 0;
      for (const { id, name } of waiting) {
        tried.add(id);
        if (await this.deliverSpooled(name)) continue;
        if (++failed >= failuresPerRound || this.busyUntil > performance.now()) return false;
      }
    }
  }

  /** Tells whether it is released, or in another process's hands. */
  private async deliverSpooled(listed: string): Promise<boolean> {
    const name = await this.spool.claim(listed);
    if (name === undefined) return true;
    const text = await this.spool.read(name);
    const isReleased = !text || (await this.deliver(text));
    await (isReleased ? this.spool.remove(name) : this.spool.release(name));
    return isReleased;
  }

  /** Tells whether the batch is released. */
  private async deliver(text: string): Promise<boolean> {
    try {
      const receipt = await (await this.service.transport()).send(text);
      if (receipt.status === 'busy') {
        this.busyUntil = performance.now() + Math.min(backoffMs.most, receipt.retryAfterMs || backoffMs.first);
        this.cause = 'it is busy';
      } else if (receipt.status === 'refused') {
        this.lost.refused++;
        this.cause = receipt.detail;
        await this.spool.noteRefusal(receipt.detail);
      }
      return receipt.status !== 'busy';
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      this.cause = message || code;
      return false;
    }
  }
}
