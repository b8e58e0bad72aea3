import { plural } from '@economizer/format/plural';
import type { Decisions, Policy } from '@economizer/contracts/policy';
import { allLevers } from './catalog';
import type { LeverInfo } from './lever';
import { describeValue } from './registry';

/** One row of the table of levers, in the terminal and on the dashboard. */
export interface LeverRow extends Pick<LeverInfo, 'name' | 'title' | 'risk'> {
  /** `off`, `observe`, `on`, or `trial, 50%`. */
  rollout: string;
  /** What agents get, or would get where the lever only observes. Undefined for nothing. */
  decision?: string;
}

function decisionOf(lever: string, { skills, maskedTools, turnBudget, values }: Decisions): string | undefined {
  if (lever === 'skills') return skills.length > 0 ? plural(skills.length, 'skill') : undefined;
  if (lever === 'tools') return maskedTools.length > 0 ? `${plural(maskedTools.length, 'tool')} masked` : undefined;
  if (lever === 'loops') return turnBudget === null ? undefined : `turn budget ${turnBudget.toFixed(1)}`;
  const value = values[lever];
  return value && describeValue(lever, value);
}

export function leverRows(policy: Policy): LeverRow[] {
  const decided = { ...policy, ...policy.observed, values: { ...policy.observed.values, ...policy.values } };
  return allLevers.map(({ name, title, risk }) => {
    const trial = policy.trials.find(({ lever }) => lever === name);
    const rollout = trial ? `trial, ${Math.round(trial.share * 100)}%` : (policy.levers[name] ?? 'off');
    return { name, title, risk, rollout, decision: decisionOf(name, decided) };
  });
}
