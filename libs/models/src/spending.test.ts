import { noUsage } from '@economizer/pricing/usage';
import { openPlatform } from '@economizer/platform/open';
import type { Platform } from '@economizer/platform/ports';
import { scratchFolder } from '../../../test/harness/scratch';
import { dollarsOf, Spending } from './spending';

let platform: Platform;
beforeAll(async () => (platform = await openPlatform({ dataFolder: scratchFolder() }, console.error)));
afterAll(() => platform.close());

const replica = () => new Spending(platform.documents, 5);
const day = (number: number) => Date.UTC(2026, 0, number);

it('lets replicas that ask at once reserve the cap and no more, each day anew', async () => {
  const reservations = await Promise.all(Array.from({ length: 20 }, () => replica().reserve(1, day(1))));
  expect(reservations.filter(Boolean)).toHaveLength(5);
  expect(await replica().reserve(1, day(2) - 1)).toBeUndefined();
  expect(await replica().reserve(1, day(2))).toBeDefined();
});

it('frees what a call did not spend', async () => {
  const settle = await replica().reserve(5, day(3));
  await settle(2);
  expect(await replica().reserve(3.5, day(3))).toBeUndefined();
  expect(await replica().reserve(3, day(3))).toBeDefined();
});

it('never takes an unknown model to be free', () => {
  expect(dollarsOf('home-made', { ...noUsage(), input: 1e6, cacheRead: 1e6, output: 1e6 }, [])).toBe(105);
});
