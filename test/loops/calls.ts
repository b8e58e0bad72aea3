import type { Step } from '@economizer/contracts/digest';
import type { CallEvent } from '@economizer/contracts/trace';
import { captureCall, type RawCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import { stepOf } from '@economizer/traces/digest/step';

const workspace = new Workspace('/repo');

/** Scripted calls take the same way as an agent's: capture, redaction and classifying. */
export const call = (raw: RawCall) => captureCall(raw, workspace);

export const passes = (command: string, output = '') => call({ tool: 'Bash', input: { command }, output, exitCode: 0 });

export const fails = (command: string, output = '', exitCode = 1) =>
  call({ tool: 'Bash', input: { command }, output, exitCode });

export const refused = (output: string, command?: string) =>
  call({ tool: 'Bash', input: { command }, output, status: 'refused' });

export const read = (path: string) => call({ tool: 'Read', input: { file_path: path }, output: 'text' });

/** Edits with the same `text` have equal arguments. */
export const edit = (path: string, text: string | number = '') =>
  call({ tool: 'Edit', input: { file_path: path, new_string: text }, output: 'Edited.' });

export function rounds(times: number, round: (index: number) => CallEvent[]): CallEvent[] {
  return Array.from({ length: times }, (_, index) => round(index)).flat();
}

/** One call a turn. */
export function stepsOf(calls: CallEvent[], firstTurn = 0): Step[] {
  return calls.map((each, at) => stepOf(each, firstTurn + at));
}
