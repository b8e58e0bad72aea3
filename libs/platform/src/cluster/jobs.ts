import { once } from 'node:events';
import { Queue, Worker } from 'bullmq';
import type { Cluster, Redis } from 'ioredis';
import { hashOf } from '@economizer/contracts/hash';
import { type Job, Jobs, type ReportFailure, type Stop, type WorkOptions } from '../ports';
import { withDeadline } from '../transport/deadline';
import { connectRedis } from './redis';

/** The braces keep all keys in one slot of a sharded Redis. */
const prefix = '{economizer}';
const patienceMs = 3_000;

/** An error of ioredis carries its command's arguments, which may be the password. */
const bare = (error: Error): Error => new Error(error.message || error.name);

export class BullJobs extends Jobs {
  /** Resolves after the first attempt to connect, whatever came of it. */
  readonly tried: Promise<unknown>;
  private readonly connection: Redis | Cluster;
  private readonly queues = new Map<string, Queue>();
  private readonly workers = new Set<Worker>();

  constructor(
    url: string,
    private readonly report: ReportFailure,
  ) {
    super();
    this.connection = connectRedis(url);
    this.tried = once(this.connection, 'ready').catch(() => undefined);
    let reported = false;
    this.connection.on('ready', () => (reported = false));
    this.connection.on('error', (error: Error) => {
      if (!reported) report(bare(error), 'Redis cannot be reached');
      reported = true;
    });
  }

  get reachable(): boolean {
    return this.connection.status === 'ready';
  }

  async add(queue: string, id: string, data: unknown, retry: { attempts: number; delayMs: number }): Promise<void> {
    if (!this.reachable) throw new Error('Redis cannot be reached.');
    const added = this.queue(queue).add(queue, JSON.stringify(data ?? null), {
      // BullMQ refuses an id that has a colon or is a number.
      jobId: `job-${hashOf(id)}`,
      attempts: retry.attempts,
      backoff: { type: 'exponential', delay: retry.delayMs },
      removeOnComplete: true,
      removeOnFail: true,
    });
    await withDeadline(patienceMs, 'Redis', added);
  }

  work<Data>(queue: string, options: WorkOptions, handler: (job: Job<Data>) => Promise<void>): Promise<Stop> {
    const worker = new Worker<string>(
      queue,
      ({ data, attemptsMade, opts }) =>
        handler({ data: JSON.parse(data) as Data, lastAttempt: attemptsMade + 1 >= (opts.attempts ?? 1) }),
      {
        connection: this.connection,
        prefix,
        concurrency: options.concurrency,
        limiter: { max: options.perMinute, duration: 60_000 },
      },
    );
    worker.on('failed', (_job, error) => this.report(error, `A job of ${queue} failed`));
    worker.on('error', (error) => this.reportIfReachable(error, queue));
    this.workers.add(worker);
    return Promise.resolve(() => this.stop(worker));
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.workers, (worker) => this.stop(worker)));
    await Promise.all(Array.from(this.queues.values(), (queue) => queue.close()));
    this.connection.disconnect();
  }

  /** Without Redis a running job cannot be marked as done, so it is not waited for. */
  private async stop(worker: Worker): Promise<void> {
    if (this.workers.delete(worker)) await worker.close(!this.reachable);
  }

  private queue(name: string): Queue {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new Queue(name, { connection: this.connection, prefix, streams: { events: { maxLen: 100 } } });
      queue.on('error', (error) => this.reportIfReachable(error, name));
      this.queues.set(name, queue);
    }
    return queue;
  }

  /** An outage is reported once, by the connection. */
  private reportIfReachable(error: Error, queue: string): void {
    if (this.reachable) this.report(bare(error), `The job queue ${queue} failed`);
  }
}
