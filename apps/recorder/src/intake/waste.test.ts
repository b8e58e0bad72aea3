import { Waste } from './waste';

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

it('holds back for the rest of a second only the share whose batches wasted 150 ms of it', () => {
  const waste = new Waste();
  const taking = (ms: number, result: () => unknown) => () => {
    jest.advanceTimersByTime(ms);
    return result();
  };
  waste.watch(
    'useful',
    taking(200, () => 'parts'),
  );
  waste.watch(
    'noisy',
    taking(100, () => undefined),
  );
  expect(waste.isExcessive('noisy')).toBe(false);
  expect(() =>
    waste.watch(
      'noisy',
      taking(100, () => JSON.parse('{')),
    ),
  ).toThrow();
  expect(['noisy', 'useful'].map((share) => waste.isExcessive(share))).toEqual([true, false]);
  jest.advanceTimersByTime(1_000);
  expect(waste.isExcessive('noisy')).toBe(false);
});
