import { fstatSync, readSync } from 'node:fs';
import { within } from '@economizer/network/deadline';
import type { Invocation } from '../agents/agent';

/**
 * How long to wait for standard input. Where it holds the whole task, the agent would have to wait for it too. Where the
 * arguments hold a task, the wait is short, since nobody may ever write to the pipe.
 */
const waitMs = { alone: 3_000, beside: 50 };
const maxBytes = 4 * 2 ** 20;

export interface PipedInput {
  /** Undefined where it did not end in time, or is too long. */
  task?: string;
  /** Taken from a pipe: the agent must be given these, and then the rest. */
  taken?: Buffer[];
}

/** The whole task, with any part of it that is on standard input. */
export async function findTask({ mode, task, addsStdin }: Invocation): Promise<PipedInput> {
  if (mode !== 'headless' || (task !== undefined && !addsStdin)) return { task };
  const { task: piped, taken } = await peekStdin(task === undefined ? waitMs.alone : waitMs.beside);
  return { task: piped === undefined ? undefined : [task, piped].filter(Boolean).join('\n'), taken };
}

async function peekStdin(ms: number): Promise<PipedInput> {
  const stats = fstatSync(0);
  if (stats.isFile()) {
    if (stats.size > maxBytes) return {};
    const buffer = Buffer.alloc(stats.size);
    // Reading at a position leaves the file's own offset for the agent.
    return { task: buffer.toString('utf8', 0, readSync(0, buffer, 0, stats.size, 0)) };
  }
  if (!stats.isFIFO() && !stats.isSocket()) return { task: '' };

  const taken: Buffer[] = [];
  let bytes = 0;
  const reading = new Promise<boolean>((resolve) => {
    process.stdin.on('end', () => resolve(true)).on('error', () => resolve(false));
    process.stdin.on('data', (chunk) => {
      taken.push(chunk);
      if ((bytes += chunk.length) > maxBytes) resolve(false);
    });
  });
  const ended = await within(ms, reading);
  process.stdin.pause().removeAllListeners('data');
  return { task: ended ? Buffer.concat(taken).toString() : undefined, taken };
}
