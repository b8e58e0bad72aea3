import type { TrialReport } from '@economizer/contracts/api/trials';
import type { LedgerSettings, Trial } from '@economizer/contracts/ledger';
import { assessPooled, type RepositorySections } from '../decisions';
import type { ExperimentSection } from '../section';
import { isLive } from '../trials/trials';
import { assessTrial } from '../trials/judge';
import { evidenceOn } from '../trials/record';
import { isVariantOf, variantOf } from '../trials/variant';

const rulingsShown = 100;

export function pooledReport(trial: Trial, sections: RepositorySections, settings: LedgerSettings): TrialReport {
  const { evidence, reason } = assessPooled(trial, sections, settings);
  return { ...trial, evidence, assessment: reason, rulings: rulingsOn(trial, sections) };
}

/** The evidence is that on the value which the repository is served now, or was served first. */
export function repositoryReport(
  trial: Trial,
  repo: string,
  section: ExperimentSection | undefined,
  settings: LedgerSettings,
): TrialReport {
  const variant = variantOf(trial, section?.rulings ?? [], settings);
  const { evidence, reason } = assessTrial(evidenceOn(section?.trials ?? [], variant?.id ?? trial.id), settings);
  const rulings = section ? rulingsOn(trial, [[repo, section]]) : [];
  return { ...trial, evidence, assessment: reason, rulings, served: (isLive(trial) ? variant : undefined) ?? null };
}

function rulingsOn(trial: Trial, sections: RepositorySections): TrialReport['rulings'] {
  return sections
    .flatMap(([repo, { rulings }]) =>
      rulings.filter(({ variant }) => isVariantOf(trial, variant)).map((ruling) => ({ ...ruling, repo })),
    )
    .sort((a, b) => b.at - a.at)
    .slice(0, rulingsShown);
}
