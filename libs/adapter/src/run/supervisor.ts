import { writeFileSync } from 'node:fs';
import { plural } from '@economizer/format/plural';
import type { Agent, CommandLine } from '../agents/agent';
import { stoppedExitCode } from '../exit-code';
import { attempt } from '../files';
import { Host, type Launched } from '../host/host';
import { spawnDaemon } from '../host/spawn-daemon';
import { Outbox, type Shortfall } from '../spool/outbox';
import { Attempts, type FirstAttempt, graceMs, quietly } from './attempts';
import type { Exit } from './child';
import type { Prepared } from './launch';
import type { RunRequest } from './run';
import { type Check, promptAfter, verify } from './verify';

/** A person is waiting for their prompt, and their disk will still be there later. */
const interactiveFlushMs = 500;

const batches = (count: number): string => plural(count, 'trace batch', 'trace batches');

function shortfallLines(
  { spooled, unsaved, dropped, refused, cause = '' }: Shortfall,
  url: string,
  folder: string,
): string[] {
  return [
    spooled > 0 &&
      `${batches(spooled)} not sent to ${url} (${cause}); kept in ${folder}. \`economizer doctor\` tells more.`,
    unsaved > 0 && `${batches(unsaved)} lost: neither ${url} (${cause}) nor ${folder} took them.`,
    dropped > 0 && `The spool is full: the oldest ${batches(dropped)} had to go. Raise ECONOMIZER_SPOOL_MB.`,
    refused > 0 && `${url} refused ${batches(refused)}: ${cause}`,
  ].filter((line) => line !== false);
}

/** Looks after a running agent: hosts its conversation, stops it if the guard says so, and reports when it has exited. */
export class Supervisor {
  readonly host: Host;
  private readonly outbox: Outbox;
  private readonly launched: Launched;
  private readonly attempts: Attempts;

  constructor(
    agent: Agent,
    line: CommandLine & { startedAt: number },
    private readonly prepared: Prepared,
    first: FirstAttempt,
    private readonly request: RunRequest,
  ) {
    const { setup, launch, invocation, scratch } = prepared;
    this.outbox = new Outbox(setup.service);
    this.outbox.wake();
    this.launched = { ...line, invocation, scratch, program: request.program, pid: first.child.process.pid ?? 0 };
    const onStop = (message: string): void => {
      this.attempts.stopMessage = message;
      void this.host.translator().then((translator) => {
        const inner = translator.pidOf?.(this.launched, this.host.first?.id ?? '');
        this.attempts.child.end(agent.stopSignal ?? 'SIGINT', agent.stopSignal ? 0 : graceMs, graceMs, inner);
      });
    };
    // A script may read standard error too, or join it with the output.
    const onStart = process.stderr.isTTY ? request.say : (): void => undefined;
    const run = { launched: this.launched, setup, applied: launch.applied, onStop, onStart };
    this.host = new Host(agent, () => this.outbox, run);
    this.attempts = new Attempts(first, prepared, this.host, this.launched, request.say);
  }

  async finish(): Promise<Exit> {
    const { attempts } = this;
    const { say } = this.request;
    const { exit, at } = await attempts.settle();
    const { first } = this.host;
    const { stopMessage } = attempts;
    await quietly(this.host.closeIdle(0));
    // Where no hook has run, it is still untold.
    first?.announce();
    if (stopMessage) say(stopMessage.replace(/^Economizer /, ''));

    const wasInterrupted = attempts.child.wasSignalled || (exit.signal !== undefined && !stopMessage);
    const task = first?.taskId;
    this.exposeTask(task);
    // An agent that has given up, as at a limit of the user's, is not started again.
    const lever = exit.code === 0 ? attempts.leverFor('failed-check') : undefined;
    const check = wasInterrupted ? undefined : await this.verify(task, lever !== undefined);
    if (check?.failure && lever) {
      say(`The --verify command failed (${check.failure}), so the task goes on once more, without the lever ${lever}.`);
      if (await attempts.retryWithout(lever, promptAfter(check))) return this.finish();
    }
    if (check?.failure) say(`The --verify command failed (${check.failure}); the task is reported as failed.`);
    if (first?.missed.report) say(first.missed.report);

    const failed = exit.code === 0 ? undefined : 'error';
    const cutShort = wasInterrupted ? 'interrupted' : failed;
    // How a person or an SDK leaves says nothing of their last task, which may have ended long before.
    const hasLeft = first?.mode !== 'headless' || (wasInterrupted && this.prepared.invocation.hasStreamedTasks);
    const reason = hasLeft ? undefined : cutShort;
    attempt(() => first?.close({ reason, success: check && !check.failure, at }));
    await Promise.allSettled([this.flush(), attempts.close()]);
    return stopMessage ? { code: stoppedExitCode } : exit;
  }

  private exposeTask(task: string | undefined): void {
    const { taskIdFile, say } = this.request;
    try {
      if (taskIdFile && task) writeFileSync(taskIdFile, `${task}\n`);
    } catch (error) {
      say(`The task's id, ${task ?? ''}, could not be written: ${(error as Error).message}`);
    }
  }

  private async verify(task: string | undefined, keepsOutput: boolean): Promise<Check | undefined> {
    const { verify: command, say } = this.request;
    if (!command) return undefined;
    const check = await verify(command, { ...this.launched.env, ECONOMIZER_TASK_ID: task }, keepsOutput);
    if (!check) say('The --verify command did not run to its end, so no outcome is reported.');
    return check;
  }

  private async flush(): Promise<void> {
    const { service, audience } = this.prepared.setup;
    const { flushMs } = service.options;
    const isHeadless = audience.mode === 'headless';
    const shortfall = await this.outbox.flush(isHeadless ? flushMs : Math.min(flushMs, interactiveFlushMs));
    await this.outbox.close();
    if (shortfall.spooled > 0) await spawnDaemon(this.launched.env);
    const untold = isHeadless ? shortfall : { ...shortfall, spooled: 0 };
    shortfallLines(untold, service.connection.url, service.spoolFolder).forEach(this.request.say);
  }
}
