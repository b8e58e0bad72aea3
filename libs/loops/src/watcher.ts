import type { Step } from '@economizer/contracts/digest';
import type { GuardPolicy, LoopQuestion, LoopVerdict } from '@economizer/contracts/loops';
import { type Action, clip, isAdvancing, openFailures, remember } from './recent';
import { count, emptyCounters, strainOf, type Counters } from './strain';
import { evidenceOf, redirectOf } from './wording';

/** All that is remembered of one task. Its size is bounded. */
export interface Watch {
  tally: Counters;
  recent: Action[];
  /** Steps are numbered over all requests, but a budget leaves out those of subagents. */
  turns: { all: number; ofSubagents: number; ofSubagentsAtRedirect?: number };
  /** A call's number, as are `asked.at` and `quiet.since`. */
  redirectedAt?: number;
  ended?: true;
  /** The last question to the judge, until its verdict has been used. */
  asked?: { at: number; verdict?: LoopVerdict; fixed?: true };
  /** For backing off: the last question whose verdict was not acted on, and how many such there were in a row. */
  quiet?: { since: number; times: number; unanswered: boolean };
}

export interface Intervention {
  action: 'redirect' | 'stop' | 'notify';
  /** For the trace's intervention event. */
  reason: string;
  /** For the agent after a redirect; otherwise for the person. */
  message: string;
}

/** On `ask`, send the question to the judge in the background, and pass the answer to `receiveVerdict`. */
type Signal = Intervention | { action: 'ask'; question: LoopQuestion };

export function startWatch(): Watch {
  return { tally: emptyCounters(), recent: [], turns: { all: 0, ofSubagents: 0 } };
}

/** The verdict takes effect at a later call. Where the judge cannot be reached, pass `unavailable`. */
export function receiveVerdict(state: Watch, question: LoopQuestion, verdict: LoopVerdict): void {
  if (state.asked?.at === question.strain.calls) state.asked.verdict = verdict;
}

/** Takes one finished call, and changes `state` in place. A task gets at most one redirect and one stop or notice. */
export function watch(state: Watch, step: Step, guard: GuardPolicy): Signal | undefined {
  if (state.ended) return undefined;
  const failedAgain = count(state.tally, step);
  if (remember(state.recent, step, failedAgain, guard.window) && state.asked) state.asked.fixed = true;

  const turns = countTurn(state, step);
  const failures = failedAgain ? openFailures(state.recent) : [];
  // Only a call that itself fails again is evidence: an agent that has moved on is left alone.
  const repeats = failures.some((group) => group.length > 1 && group.at(-1) === state.recent.at(-1))
    ? failures.reduce((sum, group) => sum + group.length - 1, 0)
    : 0;
  const looping = repeats >= guard.loopRepeats;
  const redirected = state.redirectedAt !== undefined;

  // A subagent that loops on after the redirect blocks the main thread, so its own turns count against the backstop.
  const { all, ofSubagents, ofSubagentsAtRedirect = ofSubagents } = state.turns;
  const spent = looping && step.subagent !== undefined ? all - ofSubagentsAtRedirect : turns;
  if (repeats > 0 && atBackstop(state, spent, looping && redirected, guard)) {
    return end(state, guard, `The task is at turn ${spent}, far past its budget of ${Math.round(guard.budget ?? 0)}.`);
  }

  const finding = takeStuckReason(state, repeats > 0, guard);
  if (finding !== undefined) {
    const why = `The judge: ${clip(finding)}`;
    return redirected ? end(state, guard, `The loop went on after a redirect. ${why}`) : redirect(state, guard, why);
  }
  if (looping && !redirected && isJudgeUnavailable(state, guard)) return redirect(state, guard);

  if (!guard.judge || state.asked || !isSuspect(state, turns, repeats, guard)) return undefined;
  const { since = -Infinity, times = 1 } = state.quiet ?? {};
  if (state.tally.calls < since + guard.backoffCalls * (looping ? 1 : 2 ** (times - 1))) return undefined;
  state.asked = { at: state.tally.calls };
  return { action: 'ask', question: questionOf(state, turns, guard) };
}

function countTurn({ turns }: Watch, step: Step): number {
  if (step.turn >= turns.all) {
    if (step.subagent !== undefined) turns.ofSubagents += step.turn + 1 - turns.all;
    turns.all = step.turn + 1;
  }
  return turns.all - turns.ofSubagents;
}

function atBackstop(state: Watch, turns: number, ignoredRedirect: boolean, guard: GuardPolicy): boolean {
  const { backstop } = guard;
  if (!backstop || turns < backstop.turns) return false;
  if (ignoredRedirect && guard.backstopAfterRedirect) return true;
  if (isAdvancing(state.recent)) return false;
  const { calls, edits, errors, repeatShare } = strainOf(state.tally);
  return (
    calls >= backstop.calls &&
    edits >= backstop.edits &&
    errors >= backstop.errors &&
    repeatShare >= backstop.repeatShare
  );
}

function isJudgeUnavailable({ tally, asked, quiet }: Watch, guard: GuardPolicy): boolean {
  const keptWaiting = asked !== undefined && tally.calls - asked.at >= guard.backoffCalls;
  return !guard.judge || keptWaiting || quiet?.unanswered === true;
}

function isSuspect(state: Watch, turns: number, repeats: number, guard: GuardPolicy): boolean {
  if (state.tally.calls < guard.wakeAfterCalls) return false;
  if (repeats >= Math.min(guard.wakeRepeats, guard.loopRepeats)) return true;
  // The next verdict could stop the run, which length or scattered errors must never do.
  if (state.redirectedAt !== undefined) return false;
  const errors = state.recent.filter(({ error }) => error !== undefined).length;
  return errors >= guard.wakeErrors || turns > (guard.budget ?? Infinity);
}

/** Uses up a verdict, and gives the judge's reason if it is one to act on now. */
function takeStuckReason(state: Watch, failedAgain: boolean, guard: GuardPolicy): string | undefined {
  if (!state.asked) return undefined;
  const { at, verdict, fixed } = state.asked;
  const overdue = state.tally.calls - at >= guard.window;
  if (!verdict && !overdue) return undefined;
  if (verdict?.status === 'judged' && verdict.stuck && verdict.confidence >= guard.confidence) {
    const stands = state.redirectedAt === undefined ? failedAgain || !fixed : failedAgain;
    if (stands || overdue) delete state.asked;
    return stands ? verdict.reason : undefined;
  }
  delete state.asked;
  state.quiet = { since: at, times: (state.quiet?.times ?? 0) + 1, unanswered: verdict?.status !== 'judged' };
  return undefined;
}

function questionOf({ tally, recent, redirectedAt }: Watch, turns: number, { budget }: GuardPolicy): LoopQuestion {
  return {
    turns,
    budget,
    strain: strainOf(tally),
    ...(redirectedAt !== undefined && { callsSinceRedirect: tally.calls - redirectedAt }),
    actions: recent.map(({ did, error, changed }) => ({
      did,
      ...(error !== undefined && { error }),
      ...(changed && { changed }),
    })),
  };
}

function redirect(state: Watch, guard: GuardPolicy, why = ''): Intervention {
  const reason = `${evidenceOf(state.recent)} ${why}`.trim();
  const message = redirectOf(state.recent, guard.ending === 'stop');
  state.redirectedAt = state.tally.calls;
  state.turns.ofSubagentsAtRedirect = state.turns.ofSubagents;
  // A recurrence must be shown by what the agent does after it was told.
  for (const action of state.recent) delete action.open;
  delete state.quiet;
  delete state.asked;
  return { action: 'redirect', reason, message };
}

function end(state: Watch, { ending }: GuardPolicy, why: string): Intervention {
  state.ended = true;
  const reason = `${evidenceOf(state.recent)} ${why}`;
  const lead =
    ending === 'stop' ? 'Economizer stopped this run.' : 'Economizer: the agent seems stuck and may need you.';
  return { action: ending, reason, message: `${lead} ${reason}` };
}
