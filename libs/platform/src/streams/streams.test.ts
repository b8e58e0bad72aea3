import { useFrames } from '../../../../test/harness/frame';

const frame = useFrames();

it("leaves no gap after another writer's event, which it had seen, is lost in a crash", async () => {
  const { platform, streams } = frame();
  await streams.requestRebuild('shop');
  jest.spyOn(platform.events, 'head').mockResolvedValueOnce(2);
  await streams.update('shop', () => Promise.resolve([]));
  await streams.requestRebuild('shop');
  expect((await platform.events.read('shop', 0, 9)).map(({ seq }) => seq)).toEqual([1, 2]);
});
