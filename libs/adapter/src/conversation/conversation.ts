import { setTimeout as sleep } from 'node:timers/promises';
import type { Mode } from '@economizer/contracts/names';
import type { CallEvent, CatalogTool, RequestEvent, TraceEvent, TracePart } from '@economizer/contracts/trace';
import type { Intervention } from '@economizer/loops/watcher';
import { captureCall, type RawCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import { attempt } from '../files';
import { LivePin } from '../policy/live-pin';
import type { PinnedPlan } from '../policy/pin';
import type { Outbox } from '../spool/outbox';
import { LiveStatus } from '../status/live-status';
import type { StatusAnswer, StatusQuestion } from '../status/messages';
import { Follower, type TranscriptSource } from './follower';
import { Guard } from './guard';
import { reportLateCommits } from './late-commits';
import { LiveLevers } from './live-levers';
import { MissedTools } from './missed-tools';
import { saveEveryMs } from './pace';
import type { Setup } from './prepare';
import type { Reaction } from './reaction';
import type { Ending } from './task-buffer';
import { type TaskFacts, Trace } from './trace';

export type SideRequest = Pick<RequestEvent, 'model' | 'usage' | 'at'>;

export interface ConversationOptions {
  /** A transcript's tasks from before this time are history. */
  since: number;
  mayStop: boolean;
  /** Set under a headless `run`, which can stop the agent without a hook, and reports the last task's outcome on closing. */
  owner?: { onStop: (message: string) => void; onStart: (line: string) => void };
}

const tickMs = 250;
const ticksPerSave = saveEveryMs / tickMs;
/** An agent says that a task has ended a little before its transcript does. */
const settleMs = 500;

/** A live conversation: the notes waiting for the agent, its loop guard and its trace. No method waits for the network. */
export class Conversation {
  readonly plan: PinnedPlan;
  readonly mode: Mode;
  readonly pin: LivePin;
  readonly levers: LiveLevers;
  readonly missed: MissedTools;
  readonly status: LiveStatus;
  /** The requests that levers have sent. */
  readonly ownRequests: SideRequest[] = [];
  private readonly trace: Trace;
  private readonly workspace: Workspace;
  private readonly firstTask: number;
  private readonly timer: NodeJS.Timeout;
  private guard: Guard;
  private follower?: Follower;
  private endedAt?: number;
  /** Decided, and not yet taken to the agent. */
  private waiting: (Intervention & { afterCalls: number; isRecorded: boolean })[] = [];

  constructor(
    readonly id: string,
    private readonly setup: Setup,
    outbox: Outbox,
    private readonly options: ConversationOptions,
  ) {
    const { audience, pin, root } = setup;
    this.plan = pin.plan;
    this.mode = audience.mode;
    this.pin = new LivePin(id, setup);
    this.levers = new LiveLevers(setup, this.pin, (thread, request) => {
      this.ownRequests.push(request);
      this.spentOn(thread, request);
    });
    this.missed = new MissedTools(setup, this.pin);
    this.status = new LiveStatus(setup, this.pin);
    this.trace = new Trace(id, setup, outbox, () => this.pin.save());
    this.workspace = new Workspace(root);
    // The checkout is listed now, and not while a hook waits.
    setImmediate(() => attempt(() => this.workspace.names.listCheckout()));
    reportLateCommits(setup.service, outbox).catch(() => undefined);
    this.firstTask = pin.tasks;
    this.guard = this.newGuard();
    let ticks = 0;
    this.timer = setInterval(() => attempt(() => this.tick(++ticks % ticksPerSave === 0)), tickMs).unref();
  }

  /** Of the newest task. */
  get taskId(): string | undefined {
    return this.trace.taskId;
  }

  /** Takes the trace from the agent's own transcript from now on. Later calls do nothing. */
  follow(source: TranscriptSource): void {
    if (this.follower) return;
    this.follower = new Follower(source, this.setup.root);
    // A resumed conversation's history is read now, and not while a hook waits.
    setImmediate(() => attempt(() => this.catchUp()));
  }

  /** One record of a followed transcript that the agent keeps in no file. */
  hear(record: unknown, subagent?: string): void {
    this.follower?.hear(record, subagent);
  }

  /** What a followed transcript leaves out: the tools on offer. */
  offered(tools: CatalogTool[]): void {
    this.trace.place({ type: 'catalog', tools }, 0);
  }

  /** A request that the transcript leaves out, such as for a title. It is not a turn, so it counts as a thread of its own. */
  spentOn(purpose: string, { model, usage, at }: SideRequest): void {
    const request = this.levers.amended({ type: 'request', subagent: purpose, model, usage, at });
    this.trace.place(request, Infinity);
    this.status.see(request);
  }

  /** A prompt has been submitted. */
  beginTask(facts: TaskFacts = {}): void {
    this.catchUp();
    this.resetGuard();
    this.endedAt = undefined;
    if (this.follower) this.trace.expect();
    else this.begin(this.setup.pin.tasks, facts);
  }

  /** The only way from a tool call to an event: it keeps only the words known to be harmless. */
  capture(call: RawCall): CallEvent {
    return captureCall(call, this.workspace);
  }

  /** Adds to the trace, and shows the guard. For an agent whose transcript is not followed. */
  record(event: TraceEvent): void {
    if (!this.trace.current) this.beginTask();
    this.add(event);
    this.showGuard(event);
  }

  /** Shows the guard the calls of one model turn, ahead of the transcript. With `isSameTurn`, more of the last turn's. */
  watch(calls: RawCall[], isSameTurn = false): void {
    if (!isSameTurn) this.guard.turn();
    for (const call of calls) this.missed.see(call);
    for (const call of this.plan.guard ? calls : []) this.showGuard(this.capture(call));
  }

  /** A summary has replaced the history, and with it the skills: they are due again. */
  compacted(): void {
    this.pin.resendBriefing();
  }

  /** Call it only where the answer will reach the agent: what it gives is recorded as applied. */
  take({ isSubagent = false } = {}): Reaction {
    const taken = this.waiting.splice(0);
    for (const each of taken) if (!each.isRecorded) this.recordIntervention(each, true, each.afterCalls);
    // A subagent's stop ends only its own thread, so the main one must hear of it too.
    if (isSubagent)
      this.waiting = taken.filter(({ action }) => action === 'stop').map((each) => ({ ...each, isRecorded: true }));
    const messageOf = (action: Intervention['action']): string | undefined =>
      taken.find((each) => each.action === action)?.message;
    const missed = isSubagent ? {} : this.missed.take();
    const joined = (...texts: (string | undefined)[]): string | undefined =>
      texts.filter(Boolean).join('\n\n') || undefined;
    return {
      note: joined(...(isSubagent ? [] : this.pin.takeNotes()), missed.note, messageOf('redirect')),
      stop: messageOf('stop'),
      // The owner tells the person itself, once the agent has exited.
      tell: joined(
        messageOf('notify'),
        this.options.owner ? undefined : missed.tell,
        isSubagent ? undefined : this.pin.capNotice.take(),
      ),
      restored: missed.restored,
      // After the notes, which count as applied once they are taken.
      startLine: isSubagent ? undefined : this.announce(),
    };
  }

  /** Gives the line for the start, once, where a hook is to show it. A headless agent's output is left alone. */
  announce(): string | undefined {
    const line = this.status.takeStartLine();
    if (line) this.options.owner?.onStart(line);
    return this.mode === 'interactive' ? line : undefined;
  }

  async readStatus(question: StatusQuestion): Promise<StatusAnswer> {
    // A task's last request is read once its end has settled.
    await sleep(settleMs + tickMs);
    this.tick(false);
    return this.status.read(question);
  }

  /** The agent has finished its answer to a prompt. A followed transcript tells the reason itself. */
  endTask(ending: Ending = {}): void {
    this.endedAt = Date.now();
    this.resetGuard();
    if (this.follower) return;
    this.trace.end(ending);
    this.send();
  }

  /** Reads what a followed transcript has gained. */
  catchUp(hasEnded = false): void {
    const { parts = [], ofSubagents = [] } = this.follower?.read(hasEnded) ?? {};
    for (const part of parts) this.transcribe(part);
    for (const event of ofSubagents) {
      if (event.type !== 'catalog' && (event.at ?? Infinity) >= this.options.since) this.add(event);
    }
  }

  /** Hands all that is left to the outbox. */
  close(ending: Ending = {}): void {
    clearInterval(this.timer);
    this.catchUp(true);
    this.resetGuard();
    this.trace.close(ending);
    this.pin.close();
  }

  private transcribe({ task, events, end }: TracePart): void {
    // A compaction that opens a resumed conversation falls in the task before.
    const wasCompacted = events.some(
      (event) => event.type === 'compaction' && (event.at ?? Infinity) >= this.options.since,
    );
    if (wasCompacted && this.follower?.source.showsCompaction) this.compacted();
    if (task.prompt < this.firstTask || (task.startedAt ?? Infinity) < this.options.since) return;
    const isWatched = this.follower?.source.isWatched?.() ?? false;
    if (this.trace.current?.header.prompt !== task.prompt) {
      if (isWatched) this.resetGuard();
      this.begin(task.prompt, task);
    }
    for (const event of events) {
      if (this.follower?.source.isReportedByHook?.(event)) continue;
      this.add(this.follower?.source.amend?.(event) ?? event);
      if (isWatched || this.follower?.source.isUnhooked?.(event)) this.showGuard(event);
      this.follower?.source.onEvent?.(event);
    }
    if (end) this.trace.end(end);
  }

  private begin(prompt: number, facts: TaskFacts): void {
    this.trace.begin(prompt, facts);
    this.status.begin(prompt, facts.billing);
  }

  private add(event: TraceEvent): void {
    const amended = this.levers.see(this.levers.amended(event));
    this.trace.add(amended);
    this.status.see(amended);
    if (event.type === 'call') this.missed.see(event);
  }

  private showGuard(event: TraceEvent): void {
    if (event.type === 'request') this.guard.turn();
    const decided = event.type === 'call' && this.guard.call(event);
    if (!decided) return;
    const { calls: afterCalls } = this.guard;
    const { mayStop, owner } = this.options;
    const isStop = decided.action === 'stop';
    if (!this.plan.guard?.acts || (isStop && !mayStop)) {
      this.recordIntervention(decided, false, afterCalls);
      return;
    }
    const isRecorded = isStop && owner !== undefined;
    this.waiting.push({ ...decided, afterCalls, isRecorded });
    if (!isRecorded) return;
    this.recordIntervention(decided, true, afterCalls);
    owner.onStop(decided.message);
  }

  private recordIntervention({ action, reason }: Intervention, applied: boolean, afterCalls: number): void {
    // The transcript may not have shown this task's beginning yet.
    if (!this.follower?.source.isWatched?.()) this.catchUp();
    this.trace.place(
      { type: 'intervention', at: Date.now(), action, applied, reason: reason.slice(0, 1_000) },
      afterCalls,
    );
  }

  private newGuard(): Guard {
    const { service, audience } = this.setup;
    return new Guard(this.plan, async (question) => {
      const transport = await service.transport();
      this.catchUp();
      return transport.ask('loop', { repo: audience.repo, task: this.taskId, question });
    });
  }

  private resetGuard(): void {
    for (const each of this.waiting.splice(0))
      if (!each.isRecorded) this.recordIntervention(each, false, each.afterCalls);
    this.guard = this.newGuard();
  }

  private tick(isTimeToSave: boolean): void {
    const hasSettled = this.endedAt !== undefined && Date.now() - this.endedAt >= settleMs;
    if (hasSettled) this.endedAt = undefined;
    if (hasSettled || isTimeToSave || this.follower?.source.isWatched?.()) this.catchUp(hasSettled);
    if (hasSettled) this.send();
    else if (isTimeToSave) this.trace.save(this.options.owner !== undefined);
  }

  private send(): void {
    this.trace.send(this.options.owner !== undefined);
    this.status.save();
  }
}
