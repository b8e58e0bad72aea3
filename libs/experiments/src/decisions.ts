import { hashOf } from '@economizer/contracts/hash';
import type { LedgerEvent, LedgerSettings, Trial, TrialEvent } from '@economizer/contracts/ledger';
import { matchesPattern } from '@economizer/contracts/repository';
import { dayOf } from '@economizer/format/day';
import { reasonToFallBack } from './fallback';
import { outcomesDue } from './outcomes/schedule';
import { type ExperimentSection, pooledControl } from './section';
import { compare } from './statistics/compare';
import { liveTrialsIn } from './trials/trials';
import { assessTrial } from './trials/judge';
import { modelChangeIn } from './trials/models';
import { evidenceOn, type TrialRecord } from './trials/record';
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

/** What all the repositories that take part in a trial have seen of its own value. */
export function recordsOf(trial: Trial, sections: RepositorySections): TrialRecord[] {
  return sections.flatMap(([repo, { trials }]) =>
    matchesPattern(trial.repos, repo) ? trials.filter(({ variant }) => variant === trial.id) : [],
  );
}

export function decideForTrial(
  trial: Trial,
  sections: RepositorySections,
  settings: LedgerSettings,
): TrialEvent | undefined {
  const { id, lever, status } = trial;
  const records = recordsOf(trial, sections);
  const { action, ...finding } = assessTrial(evidenceOn(records, id), settings);
  if (action === 'roll-back') return { type: 'trial-rolled-back', id, ...finding };
  const reason = modelChangeIn(records.flatMap(({ models }) => Object.values(models)));
  if (reason) return { type: 'trial-restarted', id, next: `${lever}-${hashOf(id).slice(0, 8)}`, reason };
  if (action === 'promote' && status === 'running') return { type: 'trial-promoted', id, ...finding };
  return undefined;
}

/** The event that gives conversations their outcome, if some have come of age. */
export function decideOutcomes(
  repo: string,
  { outcomes }: ExperimentSection,
  settings: LedgerSettings,
  now: number,
): Decision[] {
  const event = outcomesDue(outcomes, settings, now);
  // A trace that comes late refills an hour that was due already.
  return event ? [{ key: `ledger:${hashOf(repo, event, outcomes.changedAt)}`, event }] : [];
}

/** Whether a pilot in the repositories of this pattern has reached its last day, or shown its saving. */
export function isPilotOver(
  repos: string,
  sections: RepositorySections,
  settings: LedgerSettings,
  now: number,
): boolean {
  if (dayOf(now) > (settings.pilotUntil ?? '')) return true;
  const taking = sections.flatMap(([repo, section]) => (matchesPattern(repos, repo) ? section : []));
  return (compare(pooledControl(taking), settings).saving?.low ?? 0) > 0;
}
