import { DiskFailure } from '@economizer/platform/ports';
import { Problem } from '../http/problem';

/** How long a request waits for a recorder. */
export const receiptMs = 15_000;

export function unconfirmed(cause: unknown): never {
  if (cause instanceof DiskFailure) throw cause;
  throw new Problem(503, 'No recorder confirmed this in time. Send it again: it will not be counted twice.');
}
