const windowMs = 5_000;
/** With fewer actors than this in a window, too little would share a tick. */
const leastActors = 40;

/**
 * In a large organisation batches trickle in one by one, and each costs some thirty queries on its way to a policy.
 * Work that starts together shares its queries. So there, it waits for the clock's next tick, which is the same on
 * every replica.
 */
export class Gathering {
  /** When each actor last sent, oldest first. */
  private readonly sentAt = new Map<string, number>();
  private readonly waiting: (() => void)[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly tickMs: number,
    /** This many go on without waiting for the tick. */
    private readonly mostWaiting: number,
  ) {}

  /** An actor who has just sent never waits: an import or a spool's backlog would crawl. */
  async wait(actor: string): Promise<void> {
    const now = Date.now();
    for (const [each, at] of this.sentAt) {
      if (now - at < windowMs) break;
      this.sentAt.delete(each);
    }
    const hasJustSent = this.sentAt.delete(actor);
    this.sentAt.set(actor, now);
    if (hasJustSent || this.sentAt.size < leastActors) return;
    await new Promise<void>((resolve) => {
      this.timer ??= setTimeout(() => this.release(), this.tickMs - (now % this.tickMs)).unref();
      if (this.waiting.push(resolve) >= this.mostWaiting) this.release();
    });
  }

  private release(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
