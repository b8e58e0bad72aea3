import type { Metrics } from '@economizer/platform/service/metrics';

/** Counts the events that a learner has yet to read, as far as this replica knows, and exports that as a gauge. */
export class Backlog {
  /** For each repository with unread events, the newest that we know of. */
  private readonly heads = new Map<string, number>();
  /** The learner's position in each repository. Another replica may have got further. */
  private readonly positions = new Map<string, number>();
  private readonly gauge: { inc(by: number): void };

  constructor(learner: string, metrics: Metrics) {
    const help = 'Events that a learner has yet to read.';
    this.gauge = metrics.gauge('economizer_learner_lag_events', help, ['learner']).labels(learner);
    this.gauge.inc(0);
  }

  /** 0 where nothing is unread. */
  headOf(repo: string): number {
    return this.heads.get(repo) ?? 0;
  }

  positionOf(repo: string): number {
    return this.positions.get(repo) ?? 0;
  }

  setHead(repo: string, head: number): void {
    this.update(repo, Math.max(head, this.headOf(repo)), this.positionOf(repo));
  }

  setPosition(repo: string, position: number): void {
    // A new generation must read again all that the last one had read.
    this.update(repo, Math.max(this.headOf(repo), this.positionOf(repo)), position);
  }

  private update(repo: string, head: number, position: number): void {
    const before = Math.max(0, this.headOf(repo) - this.positionOf(repo));
    this.positions.set(repo, position);
    if (head > position) this.heads.set(repo, head);
    else this.heads.delete(repo);
    this.gauge.inc(Math.max(0, head - position) - before);
  }
}
