import type { Mode } from '@economizer/contracts/names';
import type { CallEvent, TraceEvent, TracePart } from '@economizer/contracts/trace';
import type { Intervention } from '@economizer/loops/watcher';
import { tokensOf } from '@economizer/skills/fact';
import { captureCall, type RawCall } from '@economizer/traces/capture/call';
import { Workspace } from '@economizer/traces/capture/workspace';
import type { Applied } from '../agents/agent';
import { attempt, removeOlderThan } from '../files';
import { briefingOf, override } from '../policy/notes';
import { type Pin, type Plan, trialValue } from '../policy/pin';
import { Pins } from '../policy/pins';
import { cacheFolder, cacheLifeMs } from '../service/cached';
import type { Outbox } from '../spool/outbox';
import { Follower, type Following } from './follower';
import { Guard } from './guard';
import type { Setup } from './prepare';
import type { Ending } from './recording';
import { type TaskFacts, Trace } from './trace';

/** What is due to the agent now. */
export interface Reaction {
  /** For the model, after all that it has been sent: skills, a redirect, a withdrawal. */
  note?: string;
  /** End the task, for this reason. */
  stop?: string;
  /** For the person. */
  tell?: string;
}

export interface Terms {
  /** A transcript's tasks from before this time are history. */
  since: number;
  mayStop: boolean;
  /** One who can stop the agent without a hook's help, and who reports the last task's outcome on closing. */
  owner?: { onStop: (message: string) => void };
}

const tickMs = 250;
const ticksPerSend = 8;
/** An agent says that a task has ended a little before its transcript does. */
const settleMs = 500;
/** Of conversations, those whose end clears old pins and policies away. */
const tidyShare = 0.02;

/** A live conversation: what the agent is owed, its loop guard and its trace. No method waits for the network. */
export class Conversation {
  readonly plan: Plan;
  readonly mode: Mode;
  private readonly trace: Trace;
  private readonly pins: Pins;
  private readonly workspace: Workspace;
  private readonly firstTask: number;
  private readonly timers: NodeJS.Timeout[];
  private guard: Guard;
  private follower?: Follower;
  private endedAt?: number;
  /** Decided, and not yet taken to the agent. */
  private waiting: (Intervention & { afterCalls: number; isRecorded: boolean })[] = [];

  constructor(
    readonly id: string,
    private readonly setup: Setup,
    outbox: Outbox,
    private readonly terms: Terms,
  ) {
    const { service, audience, pin, root } = setup;
    this.plan = pin.plan;
    this.mode = audience.mode;
    this.trace = new Trace(id, setup, outbox, () => this.save());
    this.pins = new Pins(service.options.home, audience.agent);
    this.workspace = new Workspace(root);
    // A fork has its origin's pin, but numbers its own tasks.
    this.firstTask = pin.tasks = this.pins.of(id)?.tasks ?? 0;
    this.guard = this.newGuard();
    let ticks = 0;
    this.timers = [
      setInterval(() => attempt(() => this.tick(++ticks % ticksPerSend === 0)), tickMs).unref(),
      setInterval(() => void this.refresh(), service.options.refreshMs).unref(),
    ];
    this.save();
  }

  /** Of the newest task. */
  get taskId(): string | undefined {
    return this.trace.taskId;
  }

  get viewed(): Pin['viewed'] {
    return this.setup.pin.viewed;
  }

  /** Whether reads are to be shown as source views, or some were, whose edits must still be mapped. */
  get showsViews(): boolean {
    return (this.viewed ?? trialValue(this.plan, 'source-views')) !== undefined;
  }

  showedView(level: string, path: string): void {
    this.setup.pin.viewed = { level, paths: [...new Set(this.viewed?.paths).add(path)] };
    this.save();
  }

  /** Says which of the plan's masks and cache lifetime were really put in force. */
  applied({ maskedTools = [], cacheLifetime, isBriefed }: Applied): void {
    if (isBriefed) this.takeNotes();
    Object.assign(this.setup.pin.assignment?.applied ?? {}, { maskedTools, cacheLifetime });
    this.save();
  }

  /** For a plugin that masks by itself, and returns what to mask. A tool that `keeps` once names stays for good. */
  mask(keeps: (tool: string) => boolean): string[] {
    this.plan.maskedTools = this.plan.maskedTools.filter((tool) => !keeps(tool));
    this.applied({ maskedTools: [...this.plan.maskedTools] });
    return this.plan.maskedTools;
  }

  /** Takes the trace from the agent's own transcript from now on. Later calls do nothing. */
  follow(following: Following): void {
    if (this.follower) return;
    this.follower = new Follower(following, this.setup.root);
    // A resumed conversation's history is read now, and not while a hook waits.
    setImmediate(() => attempt(() => this.catchUp()));
  }

  /** One record of a followed transcript that the agent keeps in no file. */
  hear(record: unknown, subagent?: string): void {
    this.follower?.hear(record, subagent);
  }

  /** A prompt has been submitted. */
  beginTask(facts: TaskFacts = {}): void {
    this.catchUp();
    this.resetGuard();
    this.endedAt = undefined;
    if (!this.follower) this.trace.begin(this.setup.pin.tasks, facts);
  }

  /** The only way from a tool call to an event: it removes secrets and file contents. */
  capture(call: RawCall): CallEvent {
    return captureCall(call, this.workspace);
  }

  /** Adds to the trace, and shows the guard. For an agent whose transcript is not followed. */
  record(event: TraceEvent): void {
    if (!this.trace.current) this.beginTask();
    this.trace.add(event);
    this.show(event);
  }

  /** Shows the guard the calls of one model turn, ahead of the transcript. With `isSameTurn`, more of the last turn's. */
  watch(calls: RawCall[], isSameTurn = false): void {
    if (!isSameTurn) this.guard.turn();
    for (const call of this.plan.guard ? calls : []) this.show(this.capture(call));
  }

  /** A summary has replaced the history, and with it the skills: they are due again. */
  compacted(): void {
    Object.assign(this.setup.pin, { told: false, owed: [] });
    this.save();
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
    const note = [...(isSubagent ? [] : this.takeNotes()), messageOf('redirect')].filter(Boolean).join('\n\n');
    return { note: note || undefined, stop: messageOf('stop'), tell: messageOf('notify') };
  }

  /** The agent has finished its answer to a prompt. A followed transcript tells the reason itself. */
  endTask(ending: Ending = {}): void {
    this.endedAt = Date.now();
    this.resetGuard();
    if (this.follower) return;
    this.trace.current?.end(ending);
    this.send();
  }

  /** Reads what a followed transcript has gained. */
  catchUp(hasEnded = false): void {
    const { parts = [], ofSubagents = [] } = this.follower?.read(hasEnded) ?? {};
    for (const part of parts) this.transcribe(part);
    for (const event of ofSubagents) {
      if (event.type !== 'catalog' && (event.at ?? Infinity) >= this.terms.since) this.trace.add(event);
    }
  }

  /** Hands all that is left to the outbox. */
  close(ending: Ending = {}): void {
    this.timers.forEach(clearInterval);
    this.catchUp(true);
    this.resetGuard();
    this.trace.current?.end(ending);
    this.trace.send(false);
    this.save();
    if (Math.random() >= tidyShare) return;
    this.pins.removeOld();
    removeOlderThan(cacheFolder(this.setup.service.options), cacheLifeMs);
  }

  private transcribe({ task, events, end }: TracePart): void {
    // A compaction that opens a resumed conversation falls in the task before.
    const wasCompacted = events.some(
      (event) => event.type === 'compaction' && (event.at ?? Infinity) >= this.terms.since,
    );
    if (wasCompacted && this.follower?.following.tellsCompaction) this.compacted();
    if (task.prompt < this.firstTask || (task.startedAt ?? Infinity) < this.terms.since) return;
    const isWatched = this.follower?.following.isWatched?.() ?? false;
    if (this.trace.current?.header.prompt !== task.prompt) {
      if (isWatched) this.resetGuard();
      this.trace.begin(task.prompt, task);
    }
    for (const event of events) {
      this.trace.add(event);
      if (isWatched || this.follower?.following.isUnhooked?.(event)) this.show(event);
      this.follower?.following.onEvent?.(event);
    }
    if (end) this.trace.current?.end(end);
  }

  private show(event: TraceEvent): void {
    if (event.type === 'request') this.guard.turn();
    const decided = event.type === 'call' && this.guard.call(event);
    if (!decided) return;
    const { calls: afterCalls } = this.guard;
    const { mayStop, owner } = this.terms;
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
    if (!this.follower?.following.isWatched?.()) this.catchUp();
    this.trace.intervene(
      { type: 'intervention', at: Date.now(), action, applied, reason: reason.slice(0, 1_000) },
      afterCalls,
    );
  }

  private takeNotes(): (string | undefined)[] {
    const { pin } = this.setup;
    if (pin.told && pin.owed.length === 0) return [];
    const briefing = pin.told ? undefined : briefingOf(this.plan);
    const notes = [briefing, ...pin.owed.splice(0)];
    if (briefing && pin.assignment) {
      Object.assign(pin.assignment.applied, {
        skills: this.plan.skills.map(({ id }) => id),
        injectedTokens: tokensOf(briefing),
      });
    }
    pin.told = true;
    this.save();
    return notes;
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

  private tick(isTimeToSend: boolean): void {
    const hasSettled = this.endedAt !== undefined && Date.now() - this.endedAt >= settleMs;
    if (hasSettled) this.endedAt = undefined;
    if (hasSettled || isTimeToSend || this.follower?.following.isWatched?.()) this.catchUp(hasSettled);
    if (hasSettled || isTimeToSend) this.send();
  }

  private send(): void {
    this.trace.send(this.terms.owner !== undefined);
  }

  private async refresh(): Promise<void> {
    const { service, audience, pin } = this.setup;
    const policy = await service.policyFor(audience).fetch();
    if (policy && override(pin, policy)) this.save();
  }

  private save(): void {
    this.pins.save(this.id, this.setup.pin);
  }
}
