import type { ApiClient } from '@economizer/network/api-client';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import type { TracePart } from '@economizer/contracts/trace';
import { batchesOf } from '@economizer/traces/batches';
import { until } from '../harness/until';

/** Resolves once the api serves what was learned from these tasks. */
export async function send(api: ApiClient, repo: string, parts: TracePart[]): Promise<void> {
  let head = 0;
  for (const body of batchesOf(repo, parts)) ({ head } = await api.call(sendEvents, { body }));
  await until(
    `${repo} is learned`,
    async () => (await api.call(learningProgress, { query: { repo, until: head } })).learned >= head,
  );
}
