import type { CurvePoint } from '@economizer/contracts/ledger';

/** Running totals over a repository's tasks, at no more than `pointsKept` evenly spaced points. */
export interface Curve {
  /** Tasks between two points. */
  step: number;
  /** To a millionth of a dollar, since the state is stored whole after every task. */
  points: CurvePoint[];
  now: CurvePoint;
}

const pointsKept = 100;

const rounded = (usd: number): number => Math.round(usd * 1e6) / 1e6;

export function emptyCurve(): Curve {
  return { step: 1, points: [], now: { tasks: 0, costUsd: 0, savedUsd: 0 } };
}

/** A correction, or a call of our own, changes the dollars and adds no task. */
export function extendCurve(curve: Curve, change: CurvePoint): void {
  const { now, step } = curve;
  if (change.tasks > 0 && now.tasks > (curve.points.at(-1)?.tasks ?? 0) && now.tasks % step === 0) {
    curve.points.push({ tasks: now.tasks, costUsd: rounded(now.costUsd), savedUsd: rounded(now.savedUsd) });
  }
  if (curve.points.length >= pointsKept) {
    curve.step *= 2;
    curve.points = curve.points.filter((_, index) => index % 2 === 1);
  }
  now.tasks += change.tasks;
  now.costUsd += change.costUsd;
  now.savedUsd += change.savedUsd;
}

export function pointsOf({ points, now }: Curve): CurvePoint[] {
  return now.tasks === 0 ? [] : [...points, now];
}
