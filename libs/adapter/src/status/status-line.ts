// Part of a plugin: it runs inside the agent, perhaps without Node.
import type { StatusAnswer } from './messages';

export interface StatusLineCalls {
  read(): Promise<StatusAnswer>;
  show(text: string | undefined): void;
  after(ms: number, work: () => Promise<void>): { cancel(): void };
}

/** Each reading costs a request to the service. Timers stand still while a laptop sleeps, so none is set for longer. */
const intervalMs = 10_000;

/** Keeps a conversation's cost and the state of its cache on the screen. The agent never waits for it. */
export class StatusLine {
  private timer?: { cancel(): void };
  private isOutdated = false;
  private expiry: StatusAnswer['expiry'];
  /** Counts the readings, so that a slow one cannot replace a later one. */
  private readings = 0;

  constructor(private readonly calls: StatusLineCalls) {}

  /** The model has answered a request. */
  stepped(): void {
    if (!this.isOutdated) this.wakeIn(intervalMs);
    this.isOutdated = true;
  }

  /** The task has ended. */
  refresh(): void {
    this.isOutdated = true;
    this.wakeIn(0);
  }

  stop(): void {
    this.timer?.cancel();
    this.readings++;
  }

  private wakeIn(ms: number): void {
    this.timer?.cancel();
    this.timer = this.calls.after(ms, () => this.wake());
  }

  private async wake(): Promise<void> {
    const { expiry } = this;
    const hasExpired = expiry !== undefined && Date.now() >= expiry.at;
    // A keep-alive may have renewed the cache, so the host is asked then too.
    if (this.isOutdated || hasExpired) {
      this.isOutdated = false;
      const reading = ++this.readings;
      const answer = await this.calls.read();
      if (reading !== this.readings) return;
      this.expiry = answer.expiry;
      this.calls.show(answer.text ?? (hasExpired ? expiry.text : undefined));
    }
    this.watchExpiry();
  }

  /** A step that came during a reading has set the timer already. */
  private watchExpiry(): void {
    if (this.expiry && !this.isOutdated) this.wakeIn(Math.min(intervalMs, Math.max(0, this.expiry.at - Date.now())));
  }
}
