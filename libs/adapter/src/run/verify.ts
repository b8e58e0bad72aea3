import { within } from '@economizer/network/deadline';
import type { Env } from '../options';
import { Child } from './child';

/** Test runners sum up at the end. */
const keptChars = 8_000;
/** A program that the check has left running could hold its pipes for long. */
const lastOutputMs = 1_000;

export interface Check {
  command: string;
  /** How it failed, in a few words. Absent where it passed. */
  failure?: string;
  /** The end of what it printed, where that was asked for. */
  output: string;
}

/**
 * Runs the `--verify` command. Its output goes to standard error, so that standard output stays the agent's alone.
 * Undefined where it did not run to its end, and so says nothing of the task.
 */
export async function verify(command: string, env: Env, keepsOutput: boolean): Promise<Check | undefined> {
  const target = keepsOutput ? 'pipe' : 2;
  const check = new Child(command, [], { shell: true, env, stdio: ['ignore', target, target] });
  const closed = new Promise((resolve) => check.process.on('close', resolve));
  let output = '';
  for (const stream of [check.process.stdout, check.process.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      process.stderr.write(text);
      output = (output + text).slice(-keptChars);
    });
  }
  const exit = await check.exit.catch(() => undefined);
  await within(lastOutputMs, closed);
  // 126 and 127 are the shell's own.
  if (!exit || check.wasSignalled || exit.code === 126 || exit.code === 127) return undefined;
  return { command, failure: exit.code === 0 ? undefined : (exit.signal ?? `exit code ${exit.code}`), output };
}

export function promptAfter({ command, failure = '', output }: Check): string {
  return `The task is not done yet: the check \`${command}\` failed (${failure}). Find the cause and fix it. Its output ended:\n\n${output}`;
}
