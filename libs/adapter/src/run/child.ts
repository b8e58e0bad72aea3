import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { constants } from 'node:os';
import { attempt } from '../files';

export interface Exit {
  code: number;
  signal?: NodeJS.Signals;
}

/** A terminal sends these to the child too. Passed on, one Ctrl-C would arrive twice. */
const fromKeyboard = ['SIGINT', 'SIGQUIT'] as const;
const forwarded = [...fromKeyboard, 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

/** A process that gets the signals which are sent to this one. */
export class Child {
  readonly process: ChildProcess;
  /** Rejects where the program cannot be started. */
  readonly exit: Promise<Exit>;
  wasSignalled = false;

  constructor(program: string, args: readonly string[], options: SpawnOptions) {
    const forward = (signal: NodeJS.Signals): void => {
      this.wasSignalled = true;
      const hasTerminal = process.stdout.isTTY || process.stderr.isTTY;
      if (!hasTerminal || !fromKeyboard.some((each) => each === signal)) this.process.kill(signal);
    };
    for (const signal of forwarded) process.on(signal, forward);
    // Node makes a pipe non-blocking when it first opens it, also for the child that shares it, whose writes would then
    // fail. Spawning makes it blocking again, so both are opened first.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
    this.process = spawn(program, args, options);
    this.exit = new Promise<Exit>((resolve, reject) => {
      this.process
        .on('error', reject)
        .on('exit', (code, signal) =>
          resolve({ code: code ?? 128 + constants.signals[signal ?? 'SIGKILL'], signal: signal ?? undefined }),
        );
    }).finally(() => forwarded.forEach((signal) => process.off(signal, forward)));
  }

  /** Sends `first`, then SIGTERM, then SIGKILL, for as long as it runs. `inner` is signalled in its place. */
  end(first: NodeJS.Signals, afterMs: number, graceMs: number, inner?: number): void {
    const kill = (signal: NodeJS.Signals): unknown =>
      inner === undefined
        ? this.process.kill(signal)
        : this.process.kill(0) && attempt(() => process.kill(inner, signal));
    [first, 'SIGTERM' as const, 'SIGKILL' as const].forEach((signal, step) => {
      setTimeout(() => kill(signal), afterMs + step * graceMs).unref();
    });
  }
}
