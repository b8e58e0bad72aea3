import type { Step } from '@economizer/contracts/digest';
import type { CallEvent } from '@economizer/contracts/trace';
import { stepOf } from '@economizer/traces/digest/step';

const call = (fields: Pick<CallEvent, 'tool' | 'kind'> & Partial<CallEvent>): CallEvent => ({
  type: 'call',
  status: 'ok',
  outputChars: 0,
  ...fields,
});

/** With an `excerpt`, the command printed a failure and still exited 0. */
export const passes = (command: string, excerpt?: string) =>
  call({ tool: 'Bash', kind: 'shell', command, excerpt, exitCode: 0, fingerprint: command });

export const fails = (command: string, excerpt?: string): CallEvent => ({
  ...passes(command, excerpt),
  status: 'failed',
  exitCode: 1,
});

export const refused = (excerpt: string) => call({ tool: 'Bash', kind: 'shell', status: 'refused', excerpt });

export const read = (path: string) => call({ tool: 'Read', kind: 'read', paths: [path], fingerprint: path });

/** Edits with the same `text` have equal arguments. */
export const edit = (path: string, text: string | number = '') =>
  call({ tool: 'Edit', kind: 'edit', paths: [path], fingerprint: `${path} ${text}` });

export function rounds(times: number, round: (index: number) => CallEvent[]): CallEvent[] {
  return Array.from({ length: times }, (_, index) => round(index)).flat();
}

/** One call a turn. */
export function stepsOf(calls: CallEvent[], firstTurn = 0): Step[] {
  return calls.map((each, at) => stepOf(each, firstTurn + at));
}
