import type { Chores } from '../service/chores';

const atOnce = 16;
const busyFrom = 2;

/** Gives repositories turns, a few at once and in order, so that one with much to do holds no other back. */
export class Rota {
  private readonly waiting = new Set<string>();
  private readonly working = new Set<string>();
  private readonly resting = new Set<string>();

  constructor(
    /** How long a repository waits for its next turn while there is much to do. */
    private readonly restMs: number,
    private readonly chores: Pick<Chores, 'run'>,
    private readonly what: string,
    /** Resolves to true where the repository needs another turn. */
    private readonly turn: (repo: string) => Promise<boolean>,
  ) {}

  add(repo: string): void {
    this.waiting.add(repo);
    this.fill();
  }

  private fill(): void {
    for (const repo of this.waiting) {
      if (this.working.size >= atOnce) return;
      if (this.working.has(repo) || this.resting.has(repo)) continue;
      this.waiting.delete(repo);
      this.working.add(repo);
      this.chores.run(this.what, () => this.work(repo));
    }
  }

  private async work(repo: string): Promise<void> {
    try {
      if (await this.turn(repo)) this.waiting.add(repo);
      else if (this.waiting.has(repo) || this.working.size + this.resting.size > busyFrom) this.rest(repo);
    } finally {
      this.working.delete(repo);
      // Not at once: an embedded store can answer without ever yielding to the network.
      setImmediate(() => this.fill());
    }
  }

  private rest(repo: string): void {
    this.resting.add(repo);
    setTimeout(() => {
      this.resting.delete(repo);
      this.fill();
    }, this.restMs).unref();
  }
}
