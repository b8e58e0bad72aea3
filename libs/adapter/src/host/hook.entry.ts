// A command hook: `node hook.js AGENT EVENT`, or `economizer hook AGENT EVENT`. It passes standard input to the host and
// prints the answer. It loads next to nothing, and exits 0 whatever happens, since agents show or act on any other code.
import { readSync, writeSync } from 'node:fs';
import { deliver } from './deliver';

/** For a host that has hung. A healthy one answers within its own, shorter deadlines. */
const giveUpMs = 8_000;

/** `process.stdin` and `stdout` are slow to load, and an agent may hand over pipes that do not block. */
function retryWhileBusy(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN' || process.uptime() * 1000 > giveUpMs) process.exit(0);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readInput(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const size = retryWhileBusy(() => readSync(0, chunk));
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, size));
  }
}

process.on('uncaughtException', () => process.exit(0));
const [agent = '', event = ''] = process.argv.slice(-2);
void deliver({ agent, event, payload: readInput(), env: process.env }).then((answer) => {
  const bytes = Buffer.from(answer);
  for (let at = 0; at < bytes.length;) at += retryWhileBusy(() => writeSync(1, bytes, at));
  process.exit(0);
});
// Set last, while the host is at work.
setTimeout(() => process.exit(0), giveUpMs);
