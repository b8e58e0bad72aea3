import type { Evidence, Finding, LedgerSettings } from '@economizer/contracts/ledger';
import { overriddenTooOften } from '../overrides';
import { compare } from '../statistics/compare';
import { describeInterval, negated } from '../statistics/wording';
import { poolEvidence, type EvidenceByActorGroup } from './record';

export interface TrialAssessment extends Finding {
  action: 'promote' | 'roll-back' | 'wait';
}

/** Assesses a trial on the evidence of one repository, or of all. */
export function assessTrial(repositories: readonly EvidenceByActorGroup[], settings: LedgerSettings): TrialAssessment {
  const evidence = compare(poolEvidence(repositories), settings);
  const harm = reasonToRollBack(evidence, settings);
  if (harm) return { action: 'roll-back', reason: harm, evidence };
  const { proven, reason } = caseForPromotion(evidence, settings);
  if (!proven) return { action: 'wait', reason, evidence };

  // One actor's traces all lie in one group, so a result that holds with any one group left out cannot come from one actor's forged traces.
  const groups = new Set(repositories.flatMap((byActorGroup) => Object.keys(byActorGroup)));
  groups.delete('trusted');
  for (const group of groups) {
    if (caseForPromotion(compare(poolEvidence(repositories, group), settings), settings).proven) continue;
    const doubt = 'The result rests on too few untrusted actors: it needs tasks of trusted ones, or of more.';
    return { action: 'wait', reason: doubt, evidence };
  }
  return { action: 'promote', reason, evidence };
}

/**
 * A loss of success within the margin is the price that the organisation agreed to. With a look after every task, such
 * a loss often seems larger for a while, so the whole interval must lie beyond half the margin.
 */
function reasonToRollBack(evidence: Evidence, settings: LedgerSettings): string | undefined {
  const { successChange, savingPerSolved, saving } = evidence;
  const { successMargin } = settings;
  if (successChange && successChange.high < -successMargin / 2 && successChange.estimate < -successMargin) {
    return `Success fell by ${describeInterval(negated(successChange), ' points')}.`;
  }
  if (savingPerSolved && savingPerSolved.high < 0) {
    return `Cost per solved task rose by ${describeInterval(negated(savingPerSolved), '%')}.`;
  }
  if (!savingPerSolved && saving && saving.high < 0) {
    const what = evidence.savingOfBill ? 'from the trigger on' : 'per conversation';
    return `Cost ${what} rose by ${describeInterval(negated(saving), '%')}.`;
  }
  return overriddenTooOften(evidence.overridden, settings);
}

function caseForPromotion(evidence: Evidence, settings: LedgerSettings): { proven: boolean; reason: string } {
  const { savingPerSolved, successChange } = evidence;
  if (!savingPerSolved || !successChange) {
    const need = `${settings.minConversations} priced conversations with an outcome`;
    return { proven: false, reason: `Too little data: each arm needs ${need}, from commits, CI or \`run --verify\`.` };
  }
  const cost = describeInterval(savingPerSolved, '%');
  const success = describeInterval(successChange, ' points');
  if (savingPerSolved.low <= 0) return { proven: false, reason: `No saving per solved task is shown yet: ${cost}.` };
  // The weight limit must not hide a lever that makes a few conversations run away.
  if ((evidence.excess?.saving ?? 1) <= 0) {
    return { proven: false, reason: 'The saving is gone once the costliest conversations count in full.' };
  }
  if (successChange.low <= -settings.successMargin) {
    return { proven: false, reason: `Success is not yet shown to be within the margin: ${success}.` };
  }
  return { proven: true, reason: `Cost per solved task fell by ${cost}, and success changed by ${success}.` };
}
