import type { LedgerSettings, Ruling, Trial, TrialPolicy } from '@economizer/contracts/ledger';
import { matchesPattern } from '@economizer/contracts/repository';
import { infoOf } from '@economizer/levers/catalog';
import { evenSplit } from '../control-share';

/**
 * What a repository is served of a live trial: the trial's value, a gentler one where that did harm there, or nothing.
 * The trial's own value is promoted by all repositories together, a gentler one by this repository's evidence alone.
 */
export function variantOf(trial: Trial, rulings: readonly Ruling[], settings: LedgerSettings): TrialPolicy | undefined {
  const ruled = (id: string, outcome: Ruling['outcome']): boolean =>
    rulings.some((ruling) => ruling.variant === id && ruling.outcome === outcome);
  let { id, value } = trial;
  while (ruled(id, 'harmed')) {
    const gentler = infoOf(trial.lever)?.gentler?.(value);
    if (gentler === undefined) return undefined;
    [id, value] = [`${trial.id}.${gentler}`, gentler];
  }
  const promoted = id === trial.id ? trial.status === 'promoted' : ruled(id, 'proved');
  return { id, lever: trial.lever, value, share: promoted ? 1 - settings.promotedHoldout : evenSplit };
}

/** Whether it stands in for a value that did harm. */
export const isGentler = ({ id, value }: TrialPolicy): boolean => id.endsWith(`.${value}`);

export function isVariantOf(trial: Trial, variant: string): boolean {
  return variant === trial.id || variant.startsWith(`${trial.id}.`);
}

/** By lever: what its newest trial in this repository serves, or that it did harm here or everywhere. */
export function trialsServedIn(
  repo: string,
  trials: readonly Trial[],
  rulings: readonly Ruling[],
  settings: LedgerSettings,
): Map<string, TrialPolicy | 'harmful'> {
  const served = new Map<string, TrialPolicy | 'harmful'>();
  for (const trial of trials.filter(({ repos }) => matchesPattern(repos, repo))) {
    const variant = trial.status === 'rolled-back' ? undefined : variantOf(trial, rulings, settings);
    if (trial.status === 'stopped') served.delete(trial.lever);
    else served.set(trial.lever, variant ?? 'harmful');
  }
  return served;
}
