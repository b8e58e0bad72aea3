import { settingsSchema } from '@economizer/contracts/settings';
import { useFrames } from '../../../test/harness/frame';

const frame = useFrames();

/** Stores an event as it is, and gives what both ways of reading make of it. */
async function readBack(event: object) {
  const { platform, streams } = frame();
  const head = await streams.append<object>('shop', [{ event, key: 'key' }]);
  const [read] = await platform.events.read<any>('shop', head - 1, 1);
  expect((await platform.events.latest(['key'])).get('key')?.event).toEqual(read.event);
  return read.event;
}

it('gives stored settings the defaults of new ones and of values that are no longer allowed, and keeps the rest', async () => {
  const defaults = settingsSchema.parse({});
  const stored = { preset: 'withdrawn', tools: { halfLife: 7, keep: 'no list' }, newer: { size: 1 } };
  expect((await readBack({ type: 'settings-adopted', settings: stored })).settings).toEqual({
    ...defaults,
    tools: { ...defaults.tools, halfLife: 7 },
    newer: { size: 1 },
  });
});

it("puts release 0.2.0's cache lifetime among the levers' values, and leaves today's events as they are", async () => {
  const frozen = await readBack({ type: 'policy-frozen', policy: { cacheLifetime: '5m' } });
  expect(frozen.policy.values).toEqual({ cache: '5m' });

  const cacheLifetime = { set: '5m', otherwise: '1h' };
  const digest = { assignment: { applied: { cacheLifetime } } };
  const corrected = await readBack({ type: 'task-corrected', digest, before: digest });
  for (const each of [corrected.digest, corrected.before])
    expect(each.assignment.applied.values).toEqual({ cache: cacheLifetime });
  for (const event of [frozen, corrected, { type: 'of-a-newer-release' }]) expect(await readBack(event)).toEqual(event);
});
