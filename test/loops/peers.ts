import type { CallEvent } from '@economizer/contracts/trace';

/** The calls, counted from 0, at which a rule first speaks up and at which it ends the run. */
export interface Acts {
  first?: number;
  stop?: number;
}

/** Whether the keys up to `end` close with a cycle of this length, seen this many times. */
function cycles(keys: string[], end: number, length: number, times: number, from = 0): boolean {
  const start = end + 1 - length * times;
  if (start < from) return false;
  for (let at = start + length; at <= end; at++) if (keys[at] !== keys[at - length]) return false;
  return true;
}

const actionOf = (call: CallEvent, at: number) => `${call.tool} ${call.fingerprint ?? `unknown ${at}`}`;

/** Gemini CLI 0.72's check of tool calls: a cycle of 1 to 5 calls, 5 times, gets a nudge; a second ends the run. */
export function geminiCli(calls: CallEvent[]): Acts {
  const actions = calls.map(actionOf);
  let first: number | undefined;
  for (let at = 0; at < calls.length; at++) {
    if (![1, 2, 3, 4, 5].some((length) => cycles(actions, at, length, 5, (first ?? -1) + 1))) continue;
    if (first !== undefined) return { first, stop: at };
    first = at;
  }
  return { first };
}

/**
 * OpenHands SDK 1.43's stuck detector: 4 equal calls with equal results, or A,B,A,B,A,B, end the run; 3 equal calls that
 * the harness rejects get a nudge. A trace has neither the model's thoughts nor whole outputs, which must be equal too, so
 * this fires at least as often as the original.
 */
export function openHands(calls: CallEvent[]): Acts {
  const pairs = calls.map((call, at) => `${actionOf(call, at)} ${call.status} ${call.outputChars} ${call.excerpt}`);
  let first: number | undefined;
  for (let at = 0; at < calls.length; at++) {
    if (cycles(pairs, at, 1, 4) || cycles(pairs, at, 2, 3)) return { first: first ?? at, stop: at };
    if (calls[at].status === 'refused' && cycles(pairs, at, 1, 3)) first ??= at;
  }
  return { first };
}
