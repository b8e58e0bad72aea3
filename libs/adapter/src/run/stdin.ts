import { fstatSync, readSync } from 'node:fs';
import { within } from '@economizer/contracts/deadline';

/** An agent cannot begin before it has its task, so this wait costs it only the overlap with its own start-up. */
const waitMs = 3_000;
const maxBytes = 4 * 2 ** 20;

export interface Peeked {
  /** Undefined where it did not end in time, or is too long. */
  text?: string;
  /** Taken from a pipe: the agent must be given these, and then the rest. */
  taken?: Buffer[];
}

/** Looks at standard input for the task. */
export async function peekStdin(): Promise<Peeked> {
  const stats = fstatSync(0);
  if (stats.isFile()) {
    if (stats.size > maxBytes) return {};
    const buffer = Buffer.alloc(stats.size);
    // Reading at a position leaves the file's own offset for the agent.
    return { text: buffer.toString('utf8', 0, readSync(0, buffer, 0, stats.size, 0)) };
  }
  if (!stats.isFIFO() && !stats.isSocket()) return { text: '' };

  const taken: Buffer[] = [];
  let bytes = 0;
  const reading = new Promise<boolean>((resolve) => {
    process.stdin.on('end', () => resolve(true)).on('error', () => resolve(false));
    process.stdin.on('data', (chunk) => {
      taken.push(chunk);
      if ((bytes += chunk.length) > maxBytes) resolve(false);
    });
  });
  const ended = await within(waitMs, reading);
  process.stdin.pause().removeAllListeners('data');
  return { text: ended ? Buffer.concat(taken).toString() : undefined, taken };
}
