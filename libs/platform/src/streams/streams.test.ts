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

it('announces closed tasks together once many actors work, and other events at once', async () => {
  const { platform, streams } = frame();
  const publish = jest.spyOn(platform.bus, 'publish');
  const close = (actor: string) => streams.append<object>(actor, [{ actor, event: { type: 'task-closed' } }]);
  const announced = () => publish.mock.calls.map(([, { stream }]: any[]) => stream).slice(39);
  jest.useFakeTimers({ now: 0, doNotFake: ['nextTick', 'setImmediate'] });
  try {
    await Promise.all(Array.from({ length: 39 }, (_, at) => close(`early${at}`)));
    await close('ann');
    await close('bob');
    await streams.requestRebuild('shop');
    expect(announced()).toEqual(['shop']);
    await jest.advanceTimersByTimeAsync(5_000);
    expect(announced()).toEqual(['shop', 'ann', 'bob']);
  } finally {
    jest.useRealTimers();
  }
});
