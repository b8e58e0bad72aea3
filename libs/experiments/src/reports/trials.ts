import type { TrialReport } from '@economizer/contracts/api/trials';
import type { LedgerSettings, Trial } from '@economizer/contracts/ledger';
import { recordsOf, type RepositorySections } from '../decisions';
import type { ExperimentSection } from '../section';
import { isLive } from '../trials/trials';
import { assessTrial } from '../trials/judge';
import { daysToDecision } from '../trials/outlook';
import { type EvidenceByActorGroup, evidenceOn, poolEvidence } from '../trials/record';
import { isVariantOf, variantOf } from '../trials/variant';

const rulingsShown = 100;

export function pooledReport(
  trial: Trial,
  sections: RepositorySections,
  settings: LedgerSettings,
  now: number,
): TrialReport {
  const seen = evidenceOn(recordsOf(trial, sections), trial.id);
  return { ...standing(trial, seen, settings, now), rulings: rulingsOn(trial, sections) };
}

/** The evidence is that on the value which the repository is served now, or was served first. */
export function repositoryReport(
  trial: Trial,
  repo: string,
  section: ExperimentSection | undefined,
  settings: LedgerSettings,
  now: number,
): TrialReport {
  const variant = variantOf(trial, section?.rulings ?? [], settings);
  const seen = evidenceOn(section?.trials ?? [], variant?.id ?? trial.id);
  const rulings = section ? rulingsOn(trial, [[repo, section]]) : [];
  return { ...standing(trial, seen, settings, now), rulings, served: (isLive(trial) ? variant : undefined) ?? null };
}

function standing(
  trial: Trial,
  seen: readonly EvidenceByActorGroup[],
  settings: LedgerSettings,
  now: number,
): Omit<TrialReport, 'rulings'> {
  const { action, evidence, reason } = assessTrial(seen, settings);
  const isOpen = trial.status === 'running' && action === 'wait';
  return {
    ...trial,
    evidence,
    assessment: reason,
    daysToDecision: isOpen ? daysToDecision(poolEvidence(seen), settings, now) : null,
  };
}

function rulingsOn(trial: Trial, sections: RepositorySections): TrialReport['rulings'] {
  return sections
    .flatMap(([repo, { rulings }]) =>
      rulings
        .filter(({ variant }) => isVariantOf(trial, variant))
        .map((ruling) => ({ ...ruling, repo, value: ruling.variant.slice(trial.id.length + 1) || trial.value })),
    )
    .sort((a, b) => b.at - a.at)
    .slice(0, rulingsShown);
}
