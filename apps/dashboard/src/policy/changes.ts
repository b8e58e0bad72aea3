import { plural } from '@economizer/format/plural';
import type { Policy } from '@economizer/contracts/policy';
import { describeValue } from '@economizer/levers/registry';
import { decimal } from '@economizer/format/figures';

function difference(before: string[], after: string[], what: string): string[] {
  const only = (these: string[], others: string[]): number => these.filter((each) => !others.includes(each)).length;
  const [added, removed] = [only(after, before), only(before, after)];
  return [...(added ? [`+${plural(added, what)}`] : []), ...(removed ? [`−${plural(removed, what)}`] : [])];
}

/** What one version changed, in a few words. */
export function changesOf(before: Policy, after: Policy): string {
  const ids = (items: { id: string }[]): string[] => items.map(({ id }) => id);
  const budget = after.turnBudget === null ? 'none' : decimal(after.turnBudget);
  const changes = [
    ...difference(ids(before.skills), ids(after.skills), 'skill'),
    ...difference(before.maskedTools, after.maskedTools, 'masked tool'),
    ...difference(ids(before.trials), ids(after.trials), 'trial'),
    ...(before.turnBudget === after.turnBudget ? [] : [`turn budget ${budget}`]),
    ...Object.keys({ ...before.values, ...after.values })
      .filter((lever) => before.values[lever] !== after.values[lever])
      .map(
        (lever) =>
          `${lever} ${after.values[lever] === undefined ? 'unset' : describeValue(lever, after.values[lever])}`,
      ),
    ...(JSON.stringify(before.levers) === JSON.stringify(after.levers) ? [] : ['levers switched']),
  ];
  return changes.join(', ') || 'thresholds or shares';
}
