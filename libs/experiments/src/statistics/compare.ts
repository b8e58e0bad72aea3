import type { Evidence, Interval, LedgerSettings } from '@economizer/contracts/ledger';
import { controlShareOf } from '../control-share';
import type { Arm, Experiment, Overrides } from './experiment';
import { effectiveSize, type Ratio, spreadOf, valueOf } from './ratio';
import { radius, sizeFor } from './sequence';

export type IntervalSettings = Pick<LedgerSettings, 'confidence' | 'minConversations'>;

/** Cost and success share the allowed error, so that both intervals hold together. */
export const alphaOf = (rules: IntervalSettings): number => (1 - rules.confidence) / 2;

export function compare(experiment: Experiment, rules: IntervalSettings): Evidence {
  const { treated, control, ownUsd, untouched } = experiment;
  const overhead = treated.sums.usd > 0 ? 1 + ownUsd / treated.sums.usd : 1;
  const saved = saving(treated.cost, control.cost, overhead, rules);
  const evidence: Evidence = {
    conversations: byArm(experiment, ({ cost }) => cost.n),
    withOutcome: byArm(experiment, ({ success }) => success.n),
    saving: saved,
    savingPerSolved: saving(treated.costPerSolved, control.costPerSolved, overhead, rules),
    successChange: successChange(treated.success, control.success, rules),
    successRate: byArm(experiment, ({ success }) => (success.n > 0 ? valueOf(success) : null)),
    awaitingOutcome: treated.sums.awaitingOutcome + control.sums.awaitingOutcome,
    interrupted: byArm(experiment, ({ sums }) => (sums.tasks > 0 ? sums.interruptedTasks / sums.tasks : null)),
    overridden: overriddenShare(experiment.overrides, rules),
  };
  if (untouched.conversations > 0 || untouched.usd > 1e-6) {
    evidence.untouched = untouched.conversations;
    evidence.savingOfBill = saved && ofWholeBill(saved, experiment);
  }
  if (treated.sums.limited + control.sums.limited > 0) {
    const whole = byArm(experiment, ({ cost, sums }) => ({ ...cost, y: cost.y + sums.weightedExcessUsd }));
    evidence.excess = {
      conversations: byArm(experiment, ({ sums }) => sums.limited),
      usd: byArm(experiment, ({ sums }) => (sums.limited > 0 ? sums.excessUsd : 0)),
      saving: saved && 1 - costRatio(whole.treated, whole.control, overhead),
    };
  }
  return evidence;
}

function byArm<Figure>(
  { treated, control }: Experiment,
  of: (arm: Arm) => Figure,
): Record<'treated' | 'control', Figure> {
  return { treated: of(treated), control: of(control) };
}

/** Cost before the trigger, and beyond the weight limit, is taken to be unchanged. Its share is taken as known. */
function ofWholeBill({ estimate, low, high }: Interval, { treated, control, untouched }: Experiment): Interval {
  const unchangedUsd = untouched.usd + treated.sums.excessUsd + control.sums.excessUsd;
  const scaled = (share: number): number => {
    const withoutLeverUsd = control.sums.usd + treated.sums.usd / (1 - share);
    return (share * withoutLeverUsd) / (withoutLeverUsd + unchangedUsd);
  };
  return { estimate: scaled(estimate), low: scaled(low), high: scaled(high) };
}

export function overriddenShare({ given, overridden }: Overrides, rules: IntervalSettings): Interval | null {
  if (given < rules.minConversations) return null;
  const estimate = overridden / given;
  const width = radius(estimate * (1 - estimate) + 1 / given, given, alphaOf(rules));
  return { estimate, low: Math.max(0, estimate - width), high: Math.min(1, estimate + width) };
}

/** The smaller arm finds the shared prefix cached less often. It is never charged more for that than the treated arm. */
function costRatio(treated: Ratio, control: Ratio, overhead: number): number {
  const baseline = valueOf(control) - Math.max(0, control.cold / control.x - treated.cold / treated.x);
  return (valueOf(treated) * overhead) / baseline;
}

/** An interval for the logarithm of the ratio of mean costs, where the skew of a mean matters less. */
function saving(treated: Ratio, control: Ratio, overhead: number, rules: IntervalSettings): Interval | null {
  if (!enough(treated, rules) || !enough(control, rules) || treated.y <= 0 || control.y <= 0) return null;
  const ratio = costRatio(treated, control, overhead);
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
  const [part, ofTreated, ofControl] = [size / effectiveSize(treated), spreadOf(treated), spreadOf(control)];
  const own = part * ofTreated + (1 - part) * ofControl;
  const pooled = (1 - part) * ofTreated + part * ofControl;
  // Each arm's own spread, or the pooled one where that is more: a small arm without failures looks steady. And as if
  // one more failure had been seen, so that an unbroken run of successes does not look certain.
  const spread = Math.max(own, pooled) + 1 / size;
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
): { saving: number; conversations: number; tasks: number } | undefined {
  const { minConversations, plannedSaving } = settings;
  const share = controlShareOf(settings);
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
  const tasksEach = (treated.sums.tasks + control.sums.tasks) / (treated.cost.n + control.cost.n) || 1;
  return { saving, conversations, tasks: Number(Math.ceil(conversations * tasksEach).toPrecision(2)) };
}
