import { writeFileSync } from 'node:fs';
import { plural } from '@economizer/format/plural';
import type { Agent, CommandLine } from '../agents/agent';
import { within } from '@economizer/network/deadline';
import { attempt } from '../files';
import { Host, type Launched } from '../host/host';
import { spawnDaemon } from '../host/spawn-daemon';
import { Outbox, type Shortfall } from '../spool/outbox';
import { Child, type Exit } from './child';
import type { Prepared } from './launch';
import type { RunRequest } from './run';

/** EX_TEMPFAIL. */
const stoppedExitCode = 75;
/** How long an agent has to end by itself after each way of asking it to. */
const graceMs = 5_000;
/** A person is waiting for their prompt, and their disk will still be there later. */
const interactiveFlushMs = 500;
/** For a translator's last work. */
const closingMs = 10_000;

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
  private readonly started: Promise<void>;
  private stopMessage?: string;

  constructor(
    agent: Agent,
    line: CommandLine & { startedAt: number },
    private readonly prepared: Prepared,
    private readonly child: Child,
    private readonly request: RunRequest,
  ) {
    const { setup, launch, invocation, scratch } = prepared;
    this.outbox = new Outbox(setup.service);
    this.outbox.wake();
    this.launched = { ...line, invocation, scratch, pid: child.process.pid ?? 0 };
    const onStop = (message: string): void => {
      this.stopMessage = message;
      void this.host.translator().then((translator) => {
        const inner = translator.pidOf?.(this.launched, this.host.first?.id ?? '');
        child.end(agent.stopSignal ?? 'SIGINT', agent.stopSignal ? 0 : graceMs, graceMs, inner);
      });
    };
    this.host = new Host(agent, () => this.outbox, { launched: this.launched, setup, applied: launch.applied, onStop });
    this.started = this.host.translator().then((translator) => translator.started?.(this.launched));
  }

  async finish(exit: Exit): Promise<Exit> {
    const { say } = this.request;
    const exitedAt = Date.now();
    const quietly = (work: Promise<unknown>): Promise<unknown> =>
      within(
        closingMs,
        work.catch(() => undefined),
      );
    await quietly(this.started.finally(async () => (await this.host.translator()).exited?.(this.launched, say)));
    const { first } = this.host;
    attempt(() => first?.catchUp(true));
    await quietly(this.host.closeIdle(0));
    if (first?.missed.report) say(first.missed.report);
    if (this.stopMessage) say(this.stopMessage.replace(/^Economizer /, ''));

    const wasInterrupted = this.child.wasSignalled || (exit.signal !== undefined && !this.stopMessage);
    const task = first?.taskId;
    this.exposeTask(task);
    const success = wasInterrupted ? undefined : await this.verify(task);
    const failed = exit.code === 0 ? undefined : 'error';
    const cutShort = wasInterrupted ? 'interrupted' : failed;
    // How a person leaves says nothing of their last task, which may have ended long before.
    const reason = first?.mode === 'headless' ? cutShort : undefined;
    attempt(() => first?.close({ reason, success, at: exitedAt }));
    await this.flush().catch(() => undefined);
    return this.stopMessage ? { code: stoppedExitCode } : exit;
  }

  private exposeTask(task: string | undefined): void {
    const { taskIdFile, say } = this.request;
    try {
      if (taskIdFile && task) writeFileSync(taskIdFile, `${task}\n`);
    } catch (error) {
      say(`The task's id, ${task ?? ''}, could not be written: ${(error as Error).message}`);
    }
  }

  /** Its output goes to standard error, so that standard output stays the agent's alone. */
  private async verify(task: string | undefined): Promise<boolean | undefined> {
    const { verify, say } = this.request;
    if (!verify) return undefined;
    const env = { ...this.launched.env, ECONOMIZER_TASK_ID: task };
    const check = new Child(verify, [], { shell: true, env, stdio: ['ignore', 2, 2] });
    const exit = await check.exit.catch(() => undefined);
    // 126 and 127 are the shell's own: the check never ran, so it says nothing of the task.
    if (!exit || check.wasSignalled || exit.code === 126 || exit.code === 127) {
      say('The --verify command did not run to its end, so no outcome is reported.');
      return undefined;
    }
    if (exit.code !== 0)
      say(`The --verify command failed (${exit.signal ?? `exit code ${exit.code}`}); the task is reported as failed.`);
    return exit.code === 0;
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
