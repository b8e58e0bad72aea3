import type { Recorded } from '@economizer/contracts/events';
import type { Finding, Trial, TrialEvent } from '@economizer/contracts/ledger';
import { matchesPattern } from '@economizer/contracts/repository';

/** Every trial that the organisation has run, oldest first. */
export interface TrialBook {
  trials: Trial[];
}

export function emptyTrialBook(): TrialBook {
  return { trials: [] };
}

/** Whether adapters are served its lever. */
export function isLive({ status }: Trial): boolean {
  return status === 'running' || status === 'promoted';
}

/** Replicas may decide at the same moment, so an event that no longer fits its trial changes nothing. */
export function evolveTrialBook(book: TrialBook, { event, at }: Recorded<TrialEvent>): void {
  if (event.type === 'trial-started') {
    if (!liveTrialOf(book, event.trial.lever)) book.trials.push({ ...event.trial, status: 'running', startedAt: at });
    return;
  }
  const trial = book.trials.find(({ id }) => id === event.id);
  if (!trial || !isLive(trial)) return;
  const decide = (status: Trial['status'], { reason, evidence }: Finding): void => {
    Object.assign(trial, { status, changedAt: at, decision: { reason, evidence } });
  };
  if (event.type === 'trial-stopped') Object.assign(trial, { status: 'stopped', changedAt: at });
  else if (event.type === 'trial-rolled-back') decide('rolled-back', event);
  else if (trial.status === 'running') decide('promoted', event);
}

export function liveTrialsIn(book: TrialBook, repo: string): Trial[] {
  return book.trials.filter((trial) => isLive(trial) && matchesPattern(trial.repos, repo));
}

/** A lever has at most one, since two would set the same thing. */
export function liveTrialOf(book: TrialBook, lever: string): Trial | undefined {
  return book.trials.find((trial) => trial.lever === lever && isLive(trial));
}
