import type { Step } from '@economizer/contracts/digest';
import type { GuardPolicy, LoopQuestion, LoopVerdict } from '@economizer/contracts/loops';
import { failureKey } from './strain';
import { receiveVerdict, type Intervention, startWatch, watch } from './watcher';

export interface Replayed extends Intervention {
  /** Both count from 0. */
  turn: number;
  call: number;
}

function hasRepeat(steps: readonly Step[]): boolean {
  const failures = steps.flatMap((step) => failureKey(step) ?? []);
  return new Set(failures).size < failures.length;
}

/** What the guard would have done in a recorded run. Without a `judge` that answers at once, the rules work alone. */
export function interventionsOf(
  steps: readonly Step[],
  guard: GuardPolicy | null,
  judge?: (question: LoopQuestion) => LoopVerdict,
): Replayed[] {
  // The rules act only on a failure that repeats, which most runs never have.
  if (!guard || (!judge && !hasRepeat(steps))) return [];
  const policy = { ...guard, judge: judge !== undefined };
  const state = startWatch();
  const interventions: Replayed[] = [];
  for (const [call, step] of steps.entries()) {
    const signal = watch(state, step, policy);
    if (signal?.action !== 'ask') {
      if (signal) interventions.push({ ...signal, turn: step.turn, call });
    } else if (judge) receiveVerdict(state, signal.question, judge(signal.question));
  }
  return interventions;
}
