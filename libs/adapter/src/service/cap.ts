import type { Audience } from '@economizer/contracts/policy';
import { within } from '@economizer/network/deadline';
import { fields, text } from '@economizer/traces/fields';
import type { Connection } from '../connection';
import { queryOf, request } from './http';

/**
 * Why a budget's cap refuses new headless runs, if one does. It is never cached, and a late or missing answer is no
 * reason: only a service that says so now can keep an agent from starting.
 */
export async function capReached(
  connection: Connection,
  { repo, workload }: Pick<Audience, 'repo' | 'workload'>,
  timeoutMs: number,
): Promise<string | undefined> {
  const asking = request(connection, { path: `/v1/budgets/cap?${queryOf({ repo, workload })}`, timeoutMs });
  const answer = await within(timeoutMs, asking).catch(() => undefined);
  return answer?.status === 200 ? text(fields(answer.json).reached)?.replace(/\p{Cc}/gu, ' ') : undefined;
}
