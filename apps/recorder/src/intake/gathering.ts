const tickMs = 500;
const windowMs = 5_000;
/** With fewer actors than this in a window, too few batches would share a tick. */
const leastActors = 40;
/** Half of what a recorder takes at once. */
const mostWaiting = 32;

/**
 * In a large organisation batches trickle in one by one, and each costs some thirty queries on its way to a policy.
 * Those that start together share their queries, here and in every learner. So there, they wait for the clock's next
 * tick, which is the same on every replica.
 */
export class Gathering {
  /** When each actor last sent, oldest first. */
  private readonly sentAt = new Map<string, number>();
  private readonly waiting: (() => void)[] = [];
  private timer?: NodeJS.Timeout;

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
      this.timer ??= setTimeout(() => this.release(), tickMs - (now % tickMs));
      if (this.waiting.push(resolve) >= mostWaiting) this.release();
    });
  }

  private release(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
