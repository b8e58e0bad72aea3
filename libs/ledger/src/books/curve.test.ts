import { emptyCurve, extendCurve, pointsOf } from './curve';

it('keeps exact running totals at a bounded number of evenly spaced points', () => {
  const curve = emptyCurve();
  for (let count = 0; count < 10_001; count++) extendCurve(curve, { tasks: 1, costUsd: 2, savedUsd: -0.5 });

  const points = pointsOf(curve);
  expect(points.pop()).toEqual({ tasks: 10_001, costUsd: 20_002, savedUsd: -5_000.5 });
  expect(points).toHaveLength(78);
  points.forEach((point, index) => {
    const tasks = (index + 1) * 128;
    expect(point).toEqual({ tasks, costUsd: tasks * 2, savedUsd: -tasks / 2 });
  });
});
