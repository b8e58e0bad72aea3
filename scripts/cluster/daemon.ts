import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

const handedOut = new Set<number>();

/** A port is free between our probe and its server's start, so each Jest worker draws from a range of its own. */
const ports = { first: 10_000, ranges: 11, perRange: 2_000 };
const ownFirstPort = ports.first + (Number(process.env.JEST_WORKER_ID ?? 0) % ports.ranges) * ports.perRange;

/** Below the range that systems give to outgoing connections, so that it is still free when its server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = ownFirstPort + randomInt(ports.perRange);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    const probe = createServer().listen(port, '127.0.0.1');
    const free = await once(probe, 'listening').catch(() => false);
    await once(probe.close(), 'close');
    if (free) return port;
  }
}

export interface DaemonOptions {
  name: string;
  command: readonly string[];
  env?: Record<string, string>;
  cwd?: string;
  /** The line of output that says it has started. */
  started: RegExp;
  onLine?: (line: string) => void;
}

const linesKept = 200;
const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A process that can be stopped, killed and started again. Its environment is only PATH and what it is given. */
export class Daemon {
  /** The newest lines of its output. */
  readonly output: string[] = [];
  private child?: ChildProcess;
  private closed: Promise<unknown> = Promise.resolve();

  constructor(readonly options: DaemonOptions) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Null while it runs, and when a signal ended it. */
  get exitCode(): number | null {
    return this.child?.exitCode ?? null;
  }

  /** It has ended, with a code or by a signal, though `stop` was not called. */
  get diedAlone(): boolean {
    return this.child !== undefined && !this.child.killed && !running.has(this.child);
  }

  /** Does nothing if it runs already. */
  async start(): Promise<void> {
    if (this.child && running.has(this.child)) return;
    const { name, command, env, cwd, started, onLine } = this.options;
    const [file = '', ...args] = command;
    const child = spawn(file, args, {
      cwd,
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    running.add((this.child = child));
    this.closed = once(child, 'close').finally(() => running.delete(child));
    await new Promise<void>((resolve, reject) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on('line', (line) => {
          if (this.output.push(line) > linesKept) this.output.shift();
          onLine?.(line);
          if (started.test(line)) resolve();
        });
      }
      this.closed.then(() => reject(new Error(`${name} did not start:\n${this.output.slice(-20).join('\n')}`)), reject);
    });
  }

  /** Resolves when the process has ended, for whatever reason. */
  async ended(): Promise<void> {
    await this.closed.catch(() => undefined);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.child?.kill(signal);
    return this.ended();
  }

  kill(): Promise<void> {
    return this.stop('SIGKILL');
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }
}

/** Starts all or none. */
export async function startAll(daemons: readonly Daemon[]): Promise<void> {
  try {
    await Promise.all(daemons.map((daemon) => daemon.start()));
  } catch (error) {
    await Promise.all(daemons.map((daemon) => daemon.kill()));
    throw error;
  }
}
