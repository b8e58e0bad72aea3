import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { constants } from 'node:os';

export interface Exit {
  code: number;
  signal?: NodeJS.Signals;
}

/** A terminal sends these to the child too. Passed on, one Ctrl-C would arrive twice. */
const fromKeyboard = ['SIGINT', 'SIGQUIT'] as const;
const forwarded = [...fromKeyboard, 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

async function hasTerminal(): Promise<boolean> {
  const { isatty } = await import('node:tty');
  return [0, 1, 2].some((fd) => fstatSync(fd).isCharacterDevice() && isatty(fd));
}

/** A process that gets the signals which are sent to this one. */
export class Child {
  readonly process: ChildProcess;
  /** Rejects where the program cannot be started. */
  readonly exit: Promise<Exit>;
  wasSignalled = false;

  constructor(program: string, args: readonly string[], options: SpawnOptions) {
    const forward = (signal: NodeJS.Signals): void => {
      this.wasSignalled = true;
      void hasTerminal().then((has) => (has && fromKeyboard.some((each) => each === signal)) || this.process.kill(signal));
    };
    for (const signal of forwarded) process.on(signal, forward);
    this.process = spawn(program, args, options);
    this.exit = new Promise<Exit>((resolve, reject) => {
      this.process.on('error', reject).on('exit', (code, signal) => resolve({ code: code ?? 128 + constants.signals[signal ?? 'SIGKILL'], signal: signal ?? undefined }));
    }).finally(() => forwarded.forEach((signal) => process.off(signal, forward)));
  }

  /** Ends it, ever less politely, if it is still running after each wait. */
  end(first: NodeJS.Signals, afterMs: number, graceMs: number): void {
    [first, 'SIGTERM' as const, 'SIGKILL' as const].forEach((signal, step) => {
      setTimeout(() => this.process.kill(signal), afterMs + step * graceMs).unref();
    });
  }
}
