import { homeFolder } from './connection';
import { isTurnedOn } from './disabled';

export type Env = NodeJS.ProcessEnv;

export const isCi = (env: Env): boolean => /^(true|1)$/i.test(env.CI ?? '');

/** The adapter's own settings. They are read before the agent starts, where loading a schema library would be felt. */
export interface Options {
  home: string;
  /** How long a start waits for the policy, with and without a cached one. */
  deadlineMs: { cached: number; uncached: number };
  /** How often a running conversation asks whether a lever was switched off. */
  refreshMs: number;
  flushMs: number;
  /** How long a running task's parts wait in the spool, where the person has chosen that. */
  holdMs?: number;
  spoolBytes: number;
  workload?: string;
  /** The person wants neither the line at the start nor the status line. */
  isQuiet: boolean;
}

/** The first that is set names the workload. */
const workloadVariables = [
  'ECONOMIZER_WORKLOAD',
  'GITHUB_JOB',
  'CI_JOB_NAME',
  'CIRCLE_JOB',
  'BUILDKITE_LABEL',
  'JOB_NAME',
];

export const numberVariables = [
  'ECONOMIZER_DEADLINE_MS',
  'ECONOMIZER_REFRESH_MS',
  'ECONOMIZER_FLUSH_MS',
  'ECONOMIZER_HOLD_MS',
  'ECONOMIZER_SPOOL_MB',
] as const;

/** Undefined where it is unset, and where it is no number: that must not keep an agent from starting. */
export function numberIn(env: Env, name: (typeof numberVariables)[number]): number | undefined {
  const text = env[name]?.trim() ?? '';
  return /^\d{1,9}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

export function optionsOf(env: Env): Options {
  const deadline = numberIn(env, 'ECONOMIZER_DEADLINE_MS');
  const workload = workloadVariables.map((name) => env[name]?.replace(/\p{Cc}/gu, ' ').trim()).find(Boolean);
  return {
    home: homeFolder(env),
    deadlineMs: { cached: deadline ?? 100, uncached: Math.max(deadline ?? 0, 1_600) },
    refreshMs: Math.max(100, numberIn(env, 'ECONOMIZER_REFRESH_MS') ?? 30_000),
    flushMs: numberIn(env, 'ECONOMIZER_FLUSH_MS') ?? 5_000,
    holdMs: numberIn(env, 'ECONOMIZER_HOLD_MS'),
    spoolBytes: (numberIn(env, 'ECONOMIZER_SPOOL_MB') ?? 64) * 2 ** 20,
    isQuiet: isTurnedOn(env.ECONOMIZER_QUIET),
    workload: workload && Array.from(workload).slice(0, 100).join(''),
  };
}
