import type { Step } from '@economizer/contracts/digest';
import type { Strain } from '@economizer/contracts/loops';
import { putLast } from '@economizer/learning/recency';
import { elided } from '@economizer/traces/digest/names';

interface Count {
  key: string;
  times: number;
}

/** A run's counters. The same code counts a running task and a finished one, so that they can be compared. */
export interface Counters {
  calls: number;
  errors: number;
  repeats: number;
  mostEdits: number;
  /** The latest failures and edited files, each with its count, least recent first. */
  failures: Count[];
  files: Count[];
}

/** Bounds the state of a task of any length. */
const remembered = 32;

export function emptyCounters(): Counters {
  return { calls: 0, errors: 0, repeats: 0, mostEdits: 0, failures: [], files: [] };
}

/** Equal for calls that fail in the same way, whatever their arguments. Parallel subagents do not repeat each other. */
export function failureKey(step: Step): string | undefined {
  if (step.status === 'ok') return undefined;
  const program = step.invocations?.at(-1)?.program ?? '';
  const how = step.signature || `${step.tool} ${program} ${step.exitCode ?? step.status}`;
  return `${step.subagent ?? ''}\n${how}\n${step.failureSet ?? ''}`;
}

/** Counts the step, and says whether it repeats an earlier failure. */
export function count(tally: Counters, step: Step): boolean {
  tally.calls++;
  for (const path of step.edited ?? []) {
    // A withheld name may stand for many files.
    if (!path.includes(elided)) tally.mostEdits = Math.max(tally.mostEdits, increment(tally.files, path));
  }
  const key = failureKey(step);
  if (key === undefined) return false;
  const repeated = increment(tally.failures, key) > 1;
  tally.errors++;
  if (repeated) tally.repeats++;
  return repeated;
}

function increment(counts: Count[], key: string): number {
  const at = counts.findIndex((each) => each.key === key);
  const times = 1 + (counts[at]?.times ?? 0);
  putLast(counts, { key, times }, at, remembered);
  return times;
}

export function strainOf({ calls, mostEdits, errors, repeats }: Counters): Strain {
  return { calls, edits: mostEdits, errors, repeatShare: errors > 0 ? repeats / errors : 0 };
}
