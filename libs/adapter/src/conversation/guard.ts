import type { LoopQuestion, LoopVerdict } from '@economizer/contracts/loops';
import type { CallEvent } from '@economizer/contracts/trace';
import { receiveVerdict, type Intervention, startWatch, watch } from '@economizer/loops/watcher';
import { stepOf } from '@economizer/traces/digest/step';
import { fields } from '@economizer/traces/fields';
import type { PinnedPlan } from '../policy/pin';

export type AskJudge = (question: LoopQuestion) => Promise<unknown>;

function verdictOf(answer: unknown): LoopVerdict {
  const { status, reason, stuck, confidence } = fields(answer);
  return status === 'judged' &&
    typeof reason === 'string' &&
    typeof stuck === 'boolean' &&
    typeof confidence === 'number'
    ? { status, reason, stuck, confidence }
    : { status: 'unavailable', reason: 'The judge gave no verdict.' };
}

/** Runs the loop rules over one task. The judge is asked in the background, so no call waits for it. */
export class Guard {
  private readonly state = startWatch();
  private turns = 0;
  calls = 0;

  constructor(
    private readonly plan: PinnedPlan,
    private readonly ask: AskJudge,
  ) {}

  turn(): void {
    this.turns++;
  }

  call(event: CallEvent): Intervention | undefined {
    this.calls++;
    if (!this.plan.guard) return undefined;
    const { rules, acts } = this.plan.guard;
    // A guard that only observes spends nothing on a judge.
    const signal = watch(
      this.state,
      stepOf(event, Math.max(0, this.turns - 1)),
      acts ? rules : { ...rules, judge: false },
    );
    if (signal?.action !== 'ask') return signal;
    void this.ask(signal.question)
      .catch(() => undefined)
      .then((answer) => receiveVerdict(this.state, signal.question, verdictOf(answer)));
    return undefined;
  }
}
