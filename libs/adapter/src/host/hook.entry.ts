// A command hook: `node hook.js AGENT EVENT`, or `economizer hook AGENT EVENT`. It passes standard input to the host and
// prints the answer. It loads next to nothing, and exits 0 whatever happens, since agents show or act on any other code.
import { appendFileSync, readSync, writeSync } from 'node:fs';
import { agentPidVariable, type FailAgent } from './address';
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

/** The agent has written its output and is about to exit 0, whatever gentler signal it gets. */
function fail({ failAgent: reason }: FailAgent): never {
  const pid = Number(process.env[agentPidVariable]);
  try {
    // Codex does not print why a prompt was blocked. Only Linux lets us reach its standard error.
    appendFileSync(`/proc/${pid}/fd/2`, `economizer: ${reason}\n`);
  } finally {
    if (pid > 1) process.kill(pid, 'SIGKILL');
    process.exit(0);
  }
}

process.on('uncaughtException', () => process.exit(0));
process.env[agentPidVariable] ??= String(process.ppid);
const [agent = '', event = ''] = process.argv.slice(-2);
void deliver({ agent, event, payload: readInput(), env: process.env }).then((answer) => {
  if (answer.startsWith('{"failAgent":')) fail(JSON.parse(answer) as FailAgent);
  const bytes = Buffer.from(answer);
  for (let at = 0; at < bytes.length;) at += retryWhileBusy(() => writeSync(1, bytes, at));
  process.exit(0);
});
// Set last, while the host is at work.
setTimeout(() => process.exit(0), giveUpMs);
