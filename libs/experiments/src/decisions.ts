import { hashOf } from '@economizer/contracts/hash';
import type { LedgerEvent, LedgerSettings, Trial, TrialEvent } from '@economizer/contracts/ledger';
import { matchesPattern } from '@economizer/contracts/repository';
import { reasonToFallBack } from './fallback';
import type { ExperimentSection } from './section';
import { liveTrialsIn } from './trials/trials';
import { assessTrial, type TrialAssessment } from './trials/judge';
import { evidenceOn } from './trials/record';
import { variantOf } from './trials/variant';

/** Its key is the same for every replica that reads the same evidence, so that it is stored once. */
interface Decision {
  key: string;
  event: LedgerEvent;
}

/** What one repository's own evidence calls for now. */
export function decideForRepository(
  repo: string,
  section: ExperimentSection,
  trials: readonly Trial[],
  settings: LedgerSettings,
): Decision[] {
  const decisions: Decision[] = [];
  const decide = (event: LedgerEvent): void => {
    // Erasure keeps an event's key, so the evidence is part of it: an erased decision can be reached again.
    decisions.push({ key: `ledger:${hashOf(repo, event)}`, event });
  };
  const finding = section.fallback ? undefined : reasonToFallBack(section.control, settings);
  if (finding) decide({ type: 'fallback-started', round: section.lifted?.count ?? 0, ...finding });

  for (const trial of liveTrialsIn(trials, repo)) {
    const variant = variantOf(trial, section.rulings, settings)?.id;
    if (variant === undefined) continue;
    const { action, ...ruling } = assessTrial(evidenceOn(section.trials, variant), settings);
    const unproved = variant !== trial.id && !section.rulings.some((each) => each.variant === variant);
    if (action === 'roll-back') decide({ type: 'variant-ruled', variant, outcome: 'harmed', ...ruling });
    if (action === 'promote' && unproved) decide({ type: 'variant-ruled', variant, outcome: 'proved', ...ruling });
  }
  return decisions;
}

export type RepositorySections<Section = ExperimentSection> = readonly (readonly [repo: string, section: Section])[];

/** Assesses a trial's own value on the evidence of all the repositories that take part. */
export function assessPooled(trial: Trial, sections: RepositorySections, settings: LedgerSettings): TrialAssessment {
  const repositories = sections.flatMap(([repo, { trials }]) =>
    matchesPattern(trial.repos, repo) ? evidenceOn(trials, trial.id) : [],
  );
  return assessTrial(repositories, settings);
}

export function decideForTrial(
  trial: Trial,
  sections: RepositorySections,
  settings: LedgerSettings,
): TrialEvent | undefined {
  const { action, ...finding } = assessPooled(trial, sections, settings);
  if (action === 'roll-back') return { type: 'trial-rolled-back', id: trial.id, ...finding };
  if (action === 'promote' && trial.status === 'running') return { type: 'trial-promoted', id: trial.id, ...finding };
  return undefined;
}
