import type { Mode } from '@economizer/contracts/names';

/** The tasks of a repository that share a mask and a turn budget. */
export interface ScopeKey {
  agent: string;
  mode: Mode;
  workload?: string;
}

/** Workloads are free text, and some CI systems put a build number in a job's name. */
export const scopesKept = 100;

export function scopeKeyOf({ agent, mode, workload }: ScopeKey): ScopeKey {
  return workload === undefined ? { agent, mode } : { agent, mode, workload };
}

export function findScope<Found extends ScopeKey>(scopes: readonly Found[], key: ScopeKey): Found | undefined {
  return scopes.findLast(
    ({ agent, mode, workload }) => agent === key.agent && mode === key.mode && workload === key.workload,
  );
}
