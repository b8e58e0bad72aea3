import { type Job, Jobs, type ReportFailure, type Stop, type WorkOptions } from '../ports';

interface Pending {
  id: string;
  /** JSON. */
  data: string;
  attempts: number;
  delayMs: number;
}

interface Worker extends WorkOptions {
  handler: (job: Job<unknown>) => Promise<void>;
  running: Set<Promise<void>>;
}

const minuteMs = 60_000;

class JobQueue {
  private readonly ids = new Set<string>();
  private readonly ready = new Set<Pending>();
  private readonly workers = new Set<Worker>();
  private startedThisMinute = 0;

  constructor(private readonly report: (error: unknown) => void) {}

  add(job: Pending): void {
    if (this.ids.has(job.id)) return;
    this.ids.add(job.id);
    this.offer(job);
  }

  work(worker: Worker): Stop {
    this.workers.add(worker);
    this.dispatch();
    return async () => {
      this.workers.delete(worker);
      await Promise.all(worker.running);
    };
  }

  close(): void {
    this.workers.clear();
  }

  private offer(job: Pending): void {
    this.ready.add(job);
    this.dispatch();
  }

  private dispatch(): void {
    for (const worker of this.workers) {
      for (const job of this.ready) {
        if (worker.running.size >= worker.concurrency || this.startedThisMinute >= worker.perMinute) break;
        this.ready.delete(job);
        this.countStart();
        const attempt = this.attempt(job, worker).then(() => {
          worker.running.delete(attempt);
          this.dispatch();
        });
        worker.running.add(attempt);
      }
    }
  }

  /** As in BullMQ, a minute is counted from the first job that starts in it. */
  private countStart(): void {
    if (this.startedThisMinute++ > 0) return;
    setTimeout(() => {
      this.startedThisMinute = 0;
      this.dispatch();
    }, minuteMs).unref();
  }

  private async attempt(job: Pending, { handler }: Worker): Promise<void> {
    const lastAttempt = job.attempts <= 1;
    try {
      await Promise.resolve({ data: JSON.parse(job.data) as unknown, lastAttempt }).then(handler);
    } catch (error) {
      this.report(error);
      if (!lastAttempt) {
        const retry = { ...job, attempts: job.attempts - 1, delayMs: job.delayMs * 2 };
        setTimeout(() => this.offer(retry), job.delayMs).unref();
        return;
      }
    }
    this.ids.delete(job.id);
  }
}

export class MemoryJobs extends Jobs {
  private readonly queues = new Map<string, JobQueue>();

  constructor(private readonly report: ReportFailure) {
    super();
  }

  add(queue: string, id: string, data: unknown, retry: { attempts: number; delayMs: number }): Promise<void> {
    this.queue(queue).add({ id, data: JSON.stringify(data ?? null), ...retry });
    return Promise.resolve();
  }

  work<Data>(queue: string, options: WorkOptions, handler: (job: Job<Data>) => Promise<void>): Promise<Stop> {
    const worker: Worker = { ...options, handler: (job) => handler(job as Job<Data>), running: new Set() };
    return Promise.resolve(this.queue(queue).work(worker));
  }

  close(): void {
    for (const queue of this.queues.values()) queue.close();
  }

  private queue(name: string): JobQueue {
    const queue = this.queues.get(name) ?? new JobQueue((error) => this.report(error, `A job of ${name} failed`));
    this.queues.set(name, queue);
    return queue;
  }
}
