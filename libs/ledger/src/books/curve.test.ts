import { emptyCurve, extendCurve } from './curve';

it('keeps exact running totals at a bounded number of evenly spaced points', () => {
  const curve = emptyCurve();
  for (let count = 0; count < 10_001; count++) extendCurve(curve, { tasks: 1, costUsd: 2, savedUsd: -0.5 });

  expect(curve.now).toEqual({ tasks: 10_001, costUsd: 20_002, savedUsd: -5_000.5 });
  expect(curve.points).toHaveLength(78);
  curve.points.forEach((point, index) => {
    const tasks = (index + 1) * 128;
    expect(point).toEqual({ tasks, costUsd: tasks * 2, savedUsd: -tasks / 2 });
  });
});
