import type { Evidence, Interval, LedgerSettings } from '@economizer/contracts/ledger';
import type { Experiment } from './experiment';
import { effectiveSize, type Ratio, spreadOf, valueOf } from './ratio';
import { radius, sizeFor } from './sequence';

export type IntervalSettings = Pick<LedgerSettings, 'confidence' | 'minConversations'>;

/** Cost and success share the allowed error, so that both intervals hold together. */
const alphaOf = (rules: IntervalSettings): number => (1 - rules.confidence) / 2;

export function compare({ treated, control, ownUsd }: Experiment, rules: IntervalSettings): Evidence {
  const overhead = treated.usd > 0 ? 1 + ownUsd / treated.usd : 1;
  const rate = (success: Ratio): number | null => (success.n > 0 ? valueOf(success) : null);
  return {
    conversations: { treated: treated.cost.n, control: control.cost.n },
    withOutcome: { treated: treated.success.n, control: control.success.n },
    saving: saving(treated.cost, control.cost, overhead, rules),
    savingPerSolved: saving(treated.costPerSolved, control.costPerSolved, overhead, rules),
    successChange: successChange(treated.success, control.success, rules),
    successRate: { treated: rate(treated.success), control: rate(control.success) },
  };
}

/** An interval for the logarithm of the ratio of mean costs, where the skew of a mean matters less. */
function saving(treated: Ratio, control: Ratio, overhead: number, rules: IntervalSettings): Interval | null {
  if (!enough(treated, rules) || !enough(control, rules) || treated.y <= 0 || control.y <= 0) return null;
  // The smaller arm finds the shared prefix cached less often. It is never charged more for that than the treated arm.
  const baseline = valueOf(control) - Math.max(0, control.cold / control.x - treated.cold / treated.x);
  const ratio = (valueOf(treated) * overhead) / baseline;
  const size = jointSize(treated, control);
  const factor = Math.exp(radius(costSpread(treated, control) + unseenTail / size, size, alphaOf(rules)));
  return { estimate: 1 - ratio, low: 1 - ratio * factor, high: 1 - ratio / factor };
}

/** Added to a small sample's squared coefficient of variation, for the rare, costly conversations that it may lack. */
const unseenTail = 10;

/** An arm that has missed the tail looks both cheap and steady, so both arms are given the larger relative spread. */
function costSpread(treated: Ratio, control: Ratio): number {
  return Math.max(spreadOf(treated) / valueOf(treated) ** 2, spreadOf(control) / valueOf(control) ** 2);
}

function successChange(treated: Ratio, control: Ratio, rules: IntervalSettings): Interval | null {
  if (!enough(treated, rules) || !enough(control, rules)) return null;
  const size = jointSize(treated, control);
  // As if one more failure had been seen, so that an unbroken run of successes does not look certain.
  const spread = Math.max(spreadOf(treated), spreadOf(control)) + 1 / size;
  const width = radius(spread, size, alphaOf(rules));
  const estimate = valueOf(treated) - valueOf(control);
  return { estimate, low: Math.max(-1, estimate - width), high: Math.min(1, estimate + width) };
}

/** Many conversations are too few where a handful of long ones outweigh the rest. */
function enough(ratio: Ratio, { minConversations }: IntervalSettings): boolean {
  return ratio.n >= minConversations && effectiveSize(ratio) >= minConversations / 3;
}

function jointSize(a: Ratio, b: Ratio): number {
  return 1 / (1 / effectiveSize(a) + 1 / effectiveSize(b));
}

/**
 * About how many more tasks it takes until the interval around a saving leaves out zero. That saving is the planned one,
 * or half the interval's upper end where that is less, since the planned one is then hardly to be expected. Until both
 * arms have data, the spread of costs is taken to equal their mean. Undefined where there is no control group.
 */
export function tasksNeeded(
  { treated, control }: Experiment,
  seen: Interval | null,
  settings: LedgerSettings,
): { saving: number; tasks: number } | undefined {
  const { controlShare: share, minConversations, plannedSaving } = settings;
  if (share === 0) return undefined;
  const saving = seen ? Math.max(0.01, Math.min(plannedSaving, seen.high / 2)) : plannedSaving;
  const spread = seen ? costSpread(treated.cost, control.cost) : 1;
  const size = sizeFor(-Math.log(1 - saving), (at) => spread + unseenTail / at, alphaOf(settings));
  const conversations = Math.max(
    1,
    (size - jointSize(treated.cost, control.cost)) / (share * (1 - share)),
    (minConversations - control.cost.n) / share,
    (minConversations - treated.cost.n) / (1 - share),
  );
  const tasksEach = (treated.tasks + control.tasks) / (treated.cost.n + control.cost.n) || 1;
  return { saving, tasks: Number(Math.ceil(conversations * tasksEach).toPrecision(2)) };
}
