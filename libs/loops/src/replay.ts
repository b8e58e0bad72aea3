import type { Step } from '@economizer/contracts/digest';
import type { GuardPolicy, LoopQuestion, LoopVerdict } from '@economizer/contracts/loops';
import { hear, type Intervention, startWatch, watch } from './watcher';

export interface Replayed extends Intervention {
  /** Both count from 0. */
  turn: number;
  call: number;
}

/** What the guard would have done in a recorded run. Without a `judge` that answers at once, the rules work alone. */
export function interventionsOf(
  steps: readonly Step[],
  guard: GuardPolicy | null,
  judge?: (question: LoopQuestion) => LoopVerdict,
): Replayed[] {
  if (!guard) return [];
  const policy = { ...guard, judge: judge !== undefined };
  const state = startWatch();
  const interventions: Replayed[] = [];
  for (const [call, step] of steps.entries()) {
    const signal = watch(state, step, policy);
    if (signal?.action !== 'ask') {
      if (signal) interventions.push({ ...signal, turn: step.turn, call });
    } else if (judge) hear(state, signal.question, judge(signal.question));
  }
  return interventions;
}
