import type { Finding, LedgerSettings } from '@economizer/contracts/ledger';
import type { ExperimentSection } from './section';
import { compare } from './statistics/compare';
import type { Experiment } from './statistics/experiment';
import { describeInterval, negated } from './statistics/wording';

/** The fallback that is in force. */
export function fallbackOf(
  section: ExperimentSection | undefined,
  settings: LedgerSettings,
): ExperimentSection['fallback'] {
  return settings.fallback ? section?.fallback : undefined;
}

/** Why a repository should return to the agent's defaults, if it should. */
export function reasonToFallBack(experiment: Experiment, settings: LedgerSettings): Finding | undefined {
  if (!settings.fallback) return undefined;
  const evidence = compare(experiment, settings);
  const { saving, successChange } = evidence;
  if (successChange && successChange.high < 0) {
    const loss = describeInterval(negated(successChange), ' points');
    return { reason: `Success under the policy was ${loss} below the control group's.`, evidence };
  }
  if (saving && saving.high < 0) {
    const rise = describeInterval(negated(saving), '%');
    return { reason: `Conversations under the policy cost ${rise} more than the control group's.`, evidence };
  }
  return undefined;
}
