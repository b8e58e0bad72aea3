import { hashOf } from '@economizer/contracts/hash';
import type { ModelJob } from '@economizer/contracts/models';
import type { Jobs } from '@economizer/platform/ports';

/** Retries after 1, 2, 4, 8, 16 and 32 s outlast a provider's per-minute limit. */
const retry = { attempts: 7, delayMs: 1_000 };

export function jobIdOf(repo: string, request: string): string {
  return hashOf(repo, request);
}

/** Does nothing while the same request is queued or running. */
export function queueModelJob(jobs: Jobs, job: ModelJob): Promise<void> {
  return jobs.add(job.request.purpose, jobIdOf(job.repo, job.request.id), job, retry);
}
