import type { Metrics } from '../service/metrics';

/** What one replica of a learner knows to be unread, kept current as a gauge. */
export class Backlog {
  /** For each repository with unread events, the newest that we know of. */
  private readonly heads = new Map<string, number>();
  /** As we last saw them. Another replica may have got further. */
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

  reach(repo: string, head: number): void {
    this.update(repo, Math.max(head, this.headOf(repo)), this.positionOf(repo));
  }

  stand(repo: string, position: number): void {
    // A pass that starts again has all that the last one read before it.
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
