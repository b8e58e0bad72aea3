import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, ApiError } from '@economizer/network/api-client';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import type { TraceBatch } from '@economizer/contracts/trace';

/** What the server made of one repository's batches. */
export interface SendResult {
  /** Tasks that it did not have. */
  added: number;
  /** Tasks that it had, and that changed. */
  corrected: number;
  /** Tasks that it has erased, or has under another repository's name. */
  ignored: number;
  /** The number of the repository's newest event. */
  head: number;
  /** Why it would not take a batch. */
  refused?: string;
}

/** Ten waits, which double from a tenth of a second, add up to about a minute. */
const retry = { attempts: 10, firstWaitMs: 100, longestWaitMs: 15_000 };
/** Repositories are independent of each other, so this many are asked about or sent at once. */
const concurrency = 4;
const requestTimeoutMs = 60_000;
const stalledAfterMs = 120_000;

const isTransient = (error: unknown): boolean =>
  !(error instanceof ApiError) || error.status === undefined || error.status === 429 || error.status >= 500;

/** A repeat is harmless: the server stores a task once, however often it is sent. */
async function withRetries<T>(request: (signal: AbortSignal) => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await request(AbortSignal.timeout(requestTimeoutMs));
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (attempt === retry.attempts) {
        const advice = 'Run the same import again: what has arrived is not counted twice.';
        throw new Error(`${(error as Error).message} ${advice}`, { cause: error });
      }
      await sleep(Math.min(retry.longestWaitMs, retry.firstWaitMs * 2 ** attempt) * (0.75 + Math.random() / 2));
    }
  }
}

export async function forEachRepo<T, R>(repos: readonly T[], work: (repo: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = repos.entries();
  const worker = async (): Promise<void> => {
    for (const [at, repo] of queue) results[at] = await work(repo);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
  return results;
}

/** Sends one after another, so that the tasks are learned from in their order. */
export async function deliver(api: ApiClient, batches: readonly TraceBatch[], onSent: () => void): Promise<SendResult> {
  const delivery: SendResult = { added: 0, corrected: 0, ignored: 0, head: 0 };
  for (const body of batches) {
    try {
      const receipt = await withRetries((signal) => api.call(sendEvents, { body }, signal));
      delivery.added += receipt.closed;
      delivery.corrected += receipt.corrected;
      delivery.ignored += receipt.ignored ?? 0;
      delivery.head = Math.max(delivery.head, receipt.head);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 401) throw error;
      delivery.refused ??= error.message;
    }
    onSent();
  }
  return delivery;
}

/** Waits for as long as the learners keep moving. */
export async function untilLearned(api: ApiClient, repo: string, until: number): Promise<void> {
  let [position, movedAt] = [0, performance.now()];
  while (position < until) {
    const { learned } = await withRetries((signal) => api.call(learningProgress, { query: { repo, until } }, signal));
    if (learned > position) [position, movedAt] = [learned, performance.now()];
    else if (performance.now() - movedAt > stalledAfterMs) {
      throw new Error(`The tasks of ${repo} are stored, but not being learned from. Check that every service runs.`);
    }
  }
}
