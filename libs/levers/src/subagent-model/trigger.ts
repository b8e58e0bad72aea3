import type { Digest } from '@economizer/contracts/digest';
import { isSideThread } from '@economizer/contracts/side-threads';

/** The first request of a subagent. Traces do not tell its type, so any type counts. */
export function trigger({ turns }: Digest): number {
  return turns.findIndex(({ subagent }) => subagent !== undefined && !isSideThread(subagent));
}
