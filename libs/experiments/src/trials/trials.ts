import type { Recorded } from '@economizer/contracts/events';
import type { Finding, Trial, TrialEvent } from '@economizer/contracts/ledger';
import { matchesPattern, overlapping } from '@economizer/contracts/repository';

/** Whether adapters are served its lever. */
export function isLive({ status }: Trial): boolean {
  return status === 'running' || status === 'promoted';
}

/** Replicas may decide at the same moment, so an event that no longer fits its trial changes nothing. */
export function evolveTrials(trials: Trial[], { event, at }: Recorded<TrialEvent>): void {
  if (event.type === 'trial-started') {
    if (!liveTrialOf(trials, event.trial)) trials.push({ ...event.trial, status: 'running', startedAt: at });
    return;
  }
  const trial = trials.find(({ id }) => id === event.id);
  if (!trial || !(isLive(trial) || (trial.status === 'rolled-back' && event.type === 'trial-stopped'))) return;
  const decide = (status: Trial['status'], { reason, evidence }: Finding): void => {
    Object.assign(trial, { status, changedAt: at, decision: { reason, evidence } });
  };
  if (event.type === 'trial-stopped') Object.assign(trial, { status: 'stopped', changedAt: at });
  else if (event.type === 'trial-restarted') {
    Object.assign(trial, { status: 'stopped', changedAt: at });
    const { lever, value, repos } = trial;
    trials.push({ id: event.next, lever, value, repos, status: 'running', startedAt: at, restart: event.reason });
  } else if (event.type === 'trial-rolled-back') decide('rolled-back', event);
  else if (trial.status === 'running') decide('promoted', event);
}

export function liveTrialsIn(trials: readonly Trial[], repo: string): Trial[] {
  return trials.filter((trial) => isLive(trial) && matchesPattern(trial.repos, repo));
}

/** A lever has at most one in a repository, since two would set the same thing. */
export function liveTrialOf(
  trials: readonly Trial[],
  { lever, repos }: Pick<Trial, 'lever' | 'repos'>,
): Trial | undefined {
  return trials.find(
    (trial) => trial.lever === lever && isLive(trial) && overlapping([trial.repos], [repos]).length > 0,
  );
}
