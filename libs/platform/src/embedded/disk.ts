import { statfsSync } from 'node:fs';
import type { Database } from 'lmdb';
import { DiskFailure } from '../ports';

/** With less than this free, a batch no longer fits. */
const leastFreeBytes = 2 ** 20;

export function isDiskFull(path: string): boolean {
  const { blocks, bavail, bsize } = statfsSync(path);
  // A file system with no set size, as ramfs and many through FUSE, reports no blocks at all.
  return blocks > 0 && bavail * bsize < leastFreeBytes;
}

/** Every write goes through here. One that fails changes nothing, and the next may succeed. */
export async function write<Result>(table: Pick<Database, 'transaction'>, action: () => Result): Promise<Result> {
  try {
    return await table.transaction(action);
  } catch (error) {
    const { commitError } = error as { commitError?: Promise<never> };
    if (!commitError) throw error;
    // LMDB has printed it. It mostly reports a full disk as an I/O error, so we ask the disk.
    commitError.catch(() => undefined);
    throw new DiskFailure(isDiskFull((table as typeof table & { path: string }).path));
  }
}
