import { RejectionBudget } from './rejection-budget';

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

it('holds back for the rest of a second only the share whose batches wasted 150 ms of it', () => {
  const rejections = new RejectionBudget();
  const taking = (ms: number, result: () => unknown) => () => {
    jest.advanceTimersByTime(ms);
    return result();
  };
  rejections.watch(
    'useful',
    taking(200, () => 'parts'),
  );
  rejections.watch(
    'noisy',
    taking(100, () => undefined),
  );
  expect(rejections.isSpent('noisy')).toBe(false);
  expect(() =>
    rejections.watch(
      'noisy',
      taking(100, () => JSON.parse('{')),
    ),
  ).toThrow();
  expect(['noisy', 'useful'].map((share) => rejections.isSpent(share))).toEqual([true, false]);
  jest.advanceTimersByTime(1_000);
  expect(rejections.isSpent('noisy')).toBe(false);
});
