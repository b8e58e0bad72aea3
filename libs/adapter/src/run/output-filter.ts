import { fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';

/** What an agent prints about our flags, and where. */
export interface OutputFilter {
  on: 'stdout' | 'stderr';
  pattern: RegExp;
}

/** Where both streams go to one place, they must share a pipe to stay in order. Only a shell can join them. */
export function joinedIfShared(
  program: string,
  args: readonly string[],
  into: OutputFilter['on'],
): [string, readonly string[]] {
  const [out, error] = [fstatSync(1), fstatSync(2)];
  const isShared = out.dev === error.dev && out.ino === error.ino;
  const joining = `exec "$0" "$@" ${into === 'stdout' ? '2>&1' : '1>&2'}`;
  return isShared ? ['/bin/sh', ['-c', joining, program, ...args]] : [program, args];
}

/** Takes bytes as Latin-1 text. It gives the error, if they could not be written. */
export type Sink = (chunk: string) => Promise<unknown>;

export const sinkTo =
  (stream: OutputFilter['on']): Sink =>
  (chunk) =>
    new Promise((written) => process[stream].write(chunk, 'latin1', written));

/** Passes an agent's output on without the remarks, to its end. Nothing is held back: one that comes in two pieces stays. */
export async function passOn(output: Readable, sink: Sink, remarks?: RegExp): Promise<void> {
  for await (const chunk of output.setEncoding('latin1') as AsyncIterable<string>) {
    // Leaving closes the pipe, so the agent too finds that its reader has gone.
    if (await sink(remarks ? chunk.replace(remarks, '') : chunk)) return;
  }
}
