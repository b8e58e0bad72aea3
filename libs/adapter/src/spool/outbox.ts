import { setTimeout as sleep } from 'node:timers/promises';
import type { Receipt, TraceBatch } from '@economizer/contracts/trace';
import { within } from '@economizer/network/deadline';
import { attempt } from '../files';
import type { Service } from '../service/service';
import { groupsOf, joinBatches } from './join';
import { blockBytes, Spool, type Spooled } from './spool';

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
  /** Why the last batch was refused or not sent. Undefined where none was. */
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
  private wakes = 0;
  /** Set while batches wait in the spool on purpose. */
  private held?: { timer: NodeJS.Timeout; until: number; bytes: number };

  constructor(private readonly service: Service) {
    this.spool = new Spool(service.spoolFolder, service.options.spoolBytes);
  }

  add(batch: TraceBatch): void {
    this.write(JSON.stringify(batch), undefined, 0);
  }

  /** Saves a batch of a running capture now. It is sent with the capture's others, within `holdMs` or by `release`. */
  hold(batch: TraceBatch, capture: string, holdMs: number): void {
    this.write(JSON.stringify(batch), capture, holdMs);
  }

  /** Starts to send what is held. */
  release(): void {
    this.writing = this.writing.then(() => this.held && this.wake());
  }

  /** Starts to send in the background, unless it is backing off. */
  wake(): void {
    clearTimeout(this.held?.timer);
    this.held = undefined;
    this.dueUntil = Date.now();
    this.wakes += 1;
    if (!this.retry) void this.send();
  }

  /** Sends until nothing is left or the time is up. */
  async flush(ms: number): Promise<Shortfall> {
    const until = performance.now() + ms;
    const left = (): number => until - performance.now();
    this.release();
    await this.writing;
    for (let wait = backoffMs.first; left() > 0; wait *= 2) {
      if (await within(left(), this.send())) break;
      const pause = Math.max(wait, this.busyUntil - performance.now());
      if (pause >= left()) break;
      await sleep(pause);
    }
    const spooled = (await this.due()).length;
    const unsaved = this.unsaved.length;
    const cause = spooled + unsaved + this.lost.refused > 0 ? (this.cause ?? 'no answer in time') : undefined;
    return { ...this.lost, spooled, unsaved, cause };
  }

  /** What is left stays in the spool. */
  async close(): Promise<void> {
    clearTimeout(this.retry);
    clearTimeout(this.held?.timer);
    await within(backoffMs.first, this.service.close());
  }

  private write(text: string, capture: string | undefined, holdMs: number): void {
    this.writing = this.writing.then(async () => {
      const dropped = await this.spool.add(text, capture).catch(() => this.keepInMemory(text));
      this.lost.dropped += dropped;
      this.wakeWithin(holdMs, Math.max(text.length, blockBytes));
    });
  }

  private wakeWithin(ms: number, moreBytes: number): void {
    const until = Math.min(performance.now() + ms, this.held?.until ?? Infinity);
    const bytes = (this.held?.bytes ?? 0) + moreBytes;
    clearTimeout(this.held?.timer);
    // Waiting must not fill the spool, nor leave a batch in memory alone.
    if (ms === 0 || bytes > this.service.options.spoolBytes / 16 || this.unsaved.length > 0) this.wake();
    else
      this.held = {
        until,
        bytes,
        timer: setTimeout(() => this.wake(), Math.max(0, until - performance.now())).unref(),
      };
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
      if (!(await this.deliver([text]))) return false;
      if (this.unsaved[0] === text) this.unsaved.shift();
    }
    for (;;) {
      const { wakes } = this;
      const due = await this.due();
      const waiting = due.filter(({ id, isClaimed }) => !isClaimed && !tried.has(id));
      if (waiting.length === 0 && wakes === this.wakes) return due.length === 0 && this.unsaved.length === 0;
      for (const group of groupsOf(waiting)) {
        for (const { id } of group) tried.add(id);
        if (await this.deliverSpooled(group)) continue;
        if (++failed >= failuresPerRound || this.busyUntil > performance.now()) return false;
      }
    }
  }

  /** Tells whether each is released, or in another process's hands. */
  private async deliverSpooled(group: Spooled[]): Promise<boolean> {
    const names: string[] = [];
    const texts: string[] = [];
    for (const listed of group) {
      const name = await this.spool.claim(listed.name);
      const text = name && (await this.spool.read(name));
      if (name) names.push(name);
      if (text) texts.push(text);
    }
    const isReleased = await this.deliver(texts);
    await Promise.all(names.map((name) => (isReleased ? this.spool.remove(name) : this.spool.release(name))));
    return isReleased;
  }

  /** Sends batches of one capture, as one where it can. Tells whether all are released. */
  private async deliver(texts: string[]): Promise<boolean> {
    const joined = texts.length > 1 ? attempt(() => joinBatches(texts)) : undefined;
    if (joined !== undefined) {
      const receipt = await this.receiptFor(joined);
      // Otherwise each goes alone, so that a faulty one does not take the others with it.
      if (receipt?.status !== 'refused') return receipt !== undefined;
    }
    for (const text of texts) {
      const receipt = await this.receiptFor(text);
      if (!receipt) return false;
      if (receipt.status !== 'refused') continue;
      this.lost.refused++;
      this.cause = receipt.detail;
      await this.spool.noteRefusal(receipt.detail);
    }
    return true;
  }

  /** Undefined where the batch must be sent again. */
  private async receiptFor(text: string): Promise<Receipt | undefined> {
    try {
      const receipt = await (await this.service.transport()).send(text);
      if (receipt.status !== 'busy') return receipt;
      this.busyUntil = performance.now() + Math.min(backoffMs.most, receipt.retryAfterMs || backoffMs.first);
      this.cause = 'it is busy';
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      this.cause = message || code;
    }
    return undefined;
  }
}
