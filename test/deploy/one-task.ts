import { ApiClient } from '@economizer/network/api-client';
import { learningProgress, sendEvents } from '@economizer/contracts/api/ingest';
import { until } from '../harness/until';

const repo = 'github.com/shop/checkout';

/** Sends a task, and waits until every learner has read it: proof that all seven services work together. */
export async function learnFromOneTask(url: string, token: string) {
  const api = new ApiClient(url, token);
  const usage = { input: 10, cacheRead: 0, cacheWrite: 0, output: 5 };
  const part = {
    task: { agent: 'claude-code', conversation: 'one', prompt: 0, mode: 'headless' },
    events: [{ type: 'request', model: 'claude-opus-4-8', usage }],
    end: { reason: 'completed' },
  };
  const receipt = await api.call(sendEvents, { body: { v: 1, repo, parts: [part] } } as any);
  await until('the task is learned from', async () => {
    return (await api.call(learningProgress, { query: { repo, until: receipt.head } })).learned >= receipt.head;
  });
  return receipt;
}
