import type { ApiClient } from '@economizer/network/api-client';
import { taskPart, teach } from '../harness/batches';

/** Requests that cost this much at Claude Sonnet 4.5's $15 for a million tokens of output, $30 at most each. */
export const costing = (usd: number, model = 'claude-sonnet-4-5') =>
  Array.from({ length: Math.ceil(usd / 30) }, (_, at) => ({
    type: 'request',
    model,
    usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: Math.round((Math.min(30, usd - 30 * at) / 15) * 1e6) },
  }));

/** Sends one task of today that cost this much, and waits until it is in the books. */
export function spend(api: ApiClient, repo: string, usd: number, { model, ...task }: Record<string, any> = {}) {
  return teach(api, repo, [taskPart({ task: { startedAt: Date.now(), ...task }, events: costing(usd, model) })]);
}
