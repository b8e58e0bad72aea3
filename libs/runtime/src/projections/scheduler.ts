import type { BackgroundTasks } from '@economizer/platform/service/background-tasks';

const concurrency = 16;
const busyThreshold = 2;

/**
 * A round-robin queue of repositories with bounded concurrency, so that a busy repository does not delay the others.
 */
export class Scheduler {
  private readonly waiting = new Set<string>();
  private readonly working = new Set<string>();
  private readonly delayed = new Set<string>();

  constructor(
    /** How long a repository waits for its next turn while there is much to do. */
    private readonly debounceMs: number,
    private readonly background: Pick<BackgroundTasks, 'run'>,
    private readonly label: string,
    /** Resolves to true where the repository needs another turn. */
    private readonly turn: (repo: string) => Promise<boolean>,
  ) {}

  add(repo: string): void {
    this.waiting.add(repo);
    this.fill();
  }

  private fill(): void {
    for (const repo of this.waiting) {
      if (this.working.size >= concurrency) return;
      if (this.working.has(repo) || this.delayed.has(repo)) continue;
      this.waiting.delete(repo);
      this.working.add(repo);
      this.background.run(this.label, () => this.work(repo));
    }
  }

  private async work(repo: string): Promise<void> {
    try {
      if (await this.turn(repo)) this.waiting.add(repo);
      else if (this.waiting.has(repo) || this.working.size + this.delayed.size > busyThreshold) this.delay(repo);
    } finally {
      this.working.delete(repo);
      // Not at once: an embedded store can answer without ever yielding to the network.
      setImmediate(() => this.fill());
    }
  }

  private delay(repo: string): void {
    this.delayed.add(repo);
    setTimeout(() => {
      this.delayed.delete(repo);
      this.fill();
    }, this.debounceMs).unref();
  }
}
