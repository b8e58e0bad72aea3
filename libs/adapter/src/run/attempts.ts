import { setTimeout as sleep } from 'node:timers/promises';
import { retryMark } from '@economizer/contracts/retry';
import type { AgentBinding } from '@economizer/levers/binding';
import { levers } from '@economizer/levers/registry';
import { within } from '@economizer/network/deadline';
import type { Launch, Refusal } from '../agents/agent';
import { attempt } from '../files';
import type { Host, Launched } from '../host/host';
import type { Child, Exit } from './child';
import type { Prepared } from './launch';
import type { Running } from './start';

export interface FirstAttempt extends Running {
  restart(launch: Launch, prompt?: string): Running;
}

interface Ended {
  exit: Exit;
  at: number;
  refusal?: Refusal;
}

/** How long an agent has to end by itself after each way of asking it to. */
export const graceMs = 5_000;
/** For a translator's last work. */
const closingMs = 10_000;
const watchMs = 500;

const afterRefusal =
  'A request failed, through no fault of yours. Go on with the task, and do not repeat what is done.';

export const quietly = <T>(work: Promise<T>): Promise<T | undefined> =>
  within(
    closingMs,
    work.catch(() => undefined),
  );

/** The processes of one run. Where a lever keeps a task from succeeding, the task goes on without that lever. */
export class Attempts {
  /** The newest process. */
  child: Child;
  /** Why the loop guard has stopped the task, after which no attempt follows. */
  stopMessage?: string;
  private ended: Promise<Ended>;
  /** The levers that a retry can do without, as at launch: one that is turned off later is still in force in the agent. */
  private inForce: (NonNullable<AgentBinding['retry']> & { lever: string; value: string })[];
  /** Flags against what the conversation would otherwise take up again. */
  private readonly undoing: string[] = [];
  private readonly said = new Set<string>();

  constructor(
    private readonly first: FirstAttempt,
    private readonly prepared: Prepared,
    private readonly host: Host,
    private readonly launched: Launched,
    private readonly say: (message: string) => void,
  ) {
    const { levers: bound, pin } = prepared.setup;
    const values = new Map(bound.context.isResumed || !prepared.invocation.retry ? [] : bound.usable(pin.plan.values));
    this.inForce = levers.flatMap(({ name: lever }) => {
      const [value, retry] = [values.get(lever), bound.bindingOf(lever)?.retry];
      return value !== undefined && retry ? { ...retry, lever, value } : [];
    });
    this.child = first.child;
    this.ended = this.follow(first, quietly(host.translator().then((translator) => translator.started?.(launched))));
    // A program that cannot be started is reported by `run`.
    this.ended.catch(() => undefined);
  }

  /** The lever to do without after this event, if any. The one that is applied last goes first. */
  leverFor(event: 'refusal' | 'failed-check'): string | undefined {
    if (this.stopMessage !== undefined || this.child.wasSignalled) return undefined;
    // A person who has had an answer is at work, and deals with a failure themselves.
    if (this.isInteractive && !this.isUnanswered) return undefined;
    const { skipped = {} } = this.prepared.setup.pin.assignment ?? {};
    // A plugin may have found that a lever has nothing to act on.
    const isIdle = (lever: string): boolean => lever in skipped && skipped[lever] !== 'turned-off';
    return this.inForce.findLast(({ lever, on }) => on.includes(event) && !isIdle(lever))?.lever;
  }

  /** Waits for the agent, and for as long as it is refused, starts it again with one lever less. */
  async settle(): Promise<Ended> {
    const ended = await this.ended;
    const { refusal } = ended;
    const lever = this.leverFor('refusal');
    if (!refusal || !lever) return ended;
    const { levers: bound, pin } = this.prepared.setup;
    const refused = refusal.model ?? pin.plan.values[lever] ?? '';
    const request = refusal.model ? `A request for ${refusal.model}` : 'A request';
    this.say(`${request} was refused or slow, so the task goes on without the lever ${lever}.`);
    if (!(await this.retryWithout(lever, afterRefusal))) return ended;
    // Where the next attempt fares no better, the lever was not the cause.
    const next = await this.ended;
    const hasHelped = this.isInteractive ? !this.isUnanswered : next.exit.code === 0 && !next.refusal;
    if (refusal.isLasting && hasHelped) bound.context.refusals?.add(lever, refused);
    return this.settle();
  }

  /** Tells whether the agent is at work again. */
  async retryWithout(lever: string, prompt: string): Promise<boolean> {
    const { setup, invocation, relaunch, task } = this.prepared;
    const { first: conversation } = this.host;
    const dropped = this.inForce.find((each) => each.lever === lever);
    if (!conversation || !dropped || !invocation.retry || !relaunch) return false;
    this.undoing.push(...(dropped.undo?.(setup.levers.context) ?? []));
    await this.end(lever);
    // The trace still names the lever as applied, since the task began under it.
    const { plan } = setup.pin;
    plan.values = Object.fromEntries(Object.entries(plan.values).filter(([name]) => name !== lever));
    const anew = this.isUnanswered && task ? invocation.retry.anew : undefined;
    const said = anew && task ? task : retryMark + prompt;
    const launch = await relaunch(anew ?? invocation.retry.args(conversation.id, said)).catch(() => undefined);
    if (!launch) return false;
    if (anew) await this.host.dropFirst();
    const running = this.first.restart(
      { ...launch, args: [...this.undoing, ...launch.args] },
      this.isInteractive ? undefined : said,
    );
    this.child = running.child;
    this.ended = this.follow(running);
    return true;
  }

  /** Whoever resumes the conversation later may have nobody to fall back for them. */
  async close(): Promise<void> {
    for (const { lever } of this.inForce) await this.end(lever);
  }

  private get isInteractive(): boolean {
    return this.prepared.invocation.mode === 'interactive';
  }

  private get isUnanswered(): boolean {
    return this.host.first?.taskId === undefined;
  }

  private async end(lever: string): Promise<void> {
    this.inForce = this.inForce.filter((each) => each.lever !== lever);
    const id = this.host.first?.id;
    if (id !== undefined) await (await this.host.translator()).reset?.(this.launched, id, lever);
  }

  private async follow({ child, exit: exiting }: Running, started?: Promise<unknown>): Promise<Ended> {
    const since = Date.now();
    let refusal: Refusal | undefined;
    // An agent that is kept waiting, or whose subagent was refused, does not exit by itself.
    while (!refusal && this.leverFor('refusal') && !(await Promise.race([exiting, sleep(watchMs)]))) {
      refusal = await quietly(this.refusalSince(since));
      if (refusal) child.end('SIGINT', watchMs, graceMs);
    }
    const [exit, at] = [await exiting, Date.now()];
    await started;
    const sayOnce = (message: string): unknown => this.said.size < this.said.add(message).size && this.say(message);
    await quietly(this.host.translator().then((translator) => translator.exited?.(this.launched, sayOnce)));
    attempt(() => this.host.first?.catchUp(true));
    if ((await quietly(this.host.translator()))?.wasRefused?.(exit))
      return { exit, at, refusal: { isLasting: this.isUnanswered } };
    if (exit.code === 0 && !this.isInteractive) return { exit, at };
    if (!this.isInteractive && this.leverFor('refusal')) refusal ??= await quietly(this.refusalSince(since));
    return { exit, at, refusal };
  }

  private async refusalSince(since: number): Promise<Refusal | undefined> {
    const deadlines = this.inForce.map(({ value, deadlineMs }) => deadlineMs?.(value) ?? Infinity);
    const refusal = await (await this.host.translator()).refusalSince?.(since, Math.min(...deadlines));
    return this.isInteractive && !refusal?.isLasting ? undefined : refusal;
  }
}
