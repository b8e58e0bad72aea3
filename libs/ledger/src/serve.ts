import { priorGroup, type Serving } from '@economizer/contracts/learner';
import type { Decisions } from '@economizer/contracts/policy';
import { type CachePrior, chooseLifetime } from './cache/choice';
import { fallbackOf } from './control/fallback';
import type { LedgerSection } from './state';
import { liveTrialsIn, type TrialBook } from './trials/book';
import { variantOf } from './trials/variant';

interface LedgerDecisions extends Pick<Decisions, 'cacheLifetime' | 'trials'> {
  controlShare: number;
  /** Why the repository is to run the agent's defaults. */
  fallback?: string;
}

export function serveLedger(
  section: LedgerSection | undefined,
  { audience, settings: { ledger: settings }, prior }: Serving<CachePrior>,
  book: TrialBook,
): LedgerDecisions {
  const finding = fallbackOf(section, settings);
  if (finding) {
    // Both arms would run the same defaults, and so only dilute what was measured.
    const fallback = `Fell back to the agent's defaults. ${finding.reason}`;
    return { cacheLifetime: null, trials: [], controlShare: 0, fallback };
  }
  return {
    cacheLifetime: chooseLifetime(section?.cache[priorGroup(audience)], prior, audience.mode, settings),
    trials: liveTrialsIn(book, audience.repo).flatMap(
      (trial) => variantOf(trial, section?.rulings ?? [], settings) ?? [],
    ),
    controlShare: settings.controlShare,
  };
}
