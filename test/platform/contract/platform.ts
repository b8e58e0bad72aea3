import { busContract } from './bus';
import { documentsContract } from './documents';
import { eventStoreContract } from './events';
import { jobsContract } from './jobs';
import { queueContract } from './queue';
import type { PlatformUnderTest } from './samples';
import { traceStoreContract } from './traces';

/** What every platform must do. */
export function platformContract(platform: PlatformUnderTest) {
  describe('event store', () => eventStoreContract(platform));
  describe('trace store', () => traceStoreContract(platform));
  describe('documents', () => documentsContract(platform));
  describe('bus', () => busContract(platform));
  describe('trace queue', () => queueContract(platform));
  describe('jobs', () => jobsContract(platform));

  it('reaches all its servers', async () => {
    await expect(platform().unreachable()).resolves.toEqual([]);
  });
}
