import { randomUUID } from 'node:crypto';
import { limits } from '@economizer/contracts/limits';
import type { TaskEnd, TaskHeader, TraceEvent, TracePart } from '@economizer/contracts/trace';
import { endLastsMs } from './pace';

export interface Ending extends Pick<TaskEnd, 'gaps' | 'reportedCosts'> {
  /** By default what is known already, or else `completed`. */
  reason?: TaskEnd['reason'];
  /** A checked outcome, never a guess. */
  success?: boolean;
  at?: number;
}

/** One task's events, from when they are known until they are handed to the spool. */
export class TaskBuffer {
  /** Another process that records the same task numbers its events by itself. */
  private readonly capture = `live-${randomUUID().slice(0, 8)}`;
  private events: TraceEvent[] = [];
  private from = 0;
  private calls = 0;
  /** Hooks run ahead of a transcript, so an event from a hook waits here until the call before it has been added. */
  private early: { afterCalls: number; event: TraceEvent }[] = [];
  private wasStopped = false;
  private ending?: Ending;
  private commits?: string[];
  private isEndSent = false;
  private firstEndAt?: number;

  constructor(readonly header: TaskHeader) {}

  add(event: TraceEvent): void {
    this.events.push(event);
    if (event.type === 'call') this.release(++this.calls);
  }

  place(event: TraceEvent, afterCalls: number): void {
    this.wasStopped ||= event.type === 'intervention' && event.action === 'stop' && event.applied;
    this.early.push({ afterCalls, event });
    this.release(this.ending ? Infinity : this.calls);
  }

  end({ reason = this.ending?.reason, success = this.ending?.success, at, ...rest }: Ending = {}): void {
    this.release(Infinity);
    if (reason !== this.ending?.reason || success !== this.ending?.success || rest.reportedCosts)
      this.isEndSent = false;
    this.ending = { ...this.ending, ...rest, reason, success, at: at ?? this.ending?.at ?? Date.now() };
  }

  addCommits(ids: readonly string[]): void {
    this.commits = [...(this.commits ?? []), ...ids].slice(0, limits.commitIds);
    if (ids.length > 0) this.isEndSent = false;
  }

  /** What is new since the last call. Events that come after the end repeat it, and so correct the task. */
  takePart(holdsEnd: boolean): TracePart | undefined {
    const ending = holdsEnd ? undefined : this.ending;
    const isEndDue = ending !== undefined && !this.isEndSent;
    // A header is sent once it is final, which is when the model has been told its skills and has answered.
    const isBare = this.from === 0 && this.events.every(({ type }) => type === 'catalog');
    if (isBare || (this.events.length === 0 && !isEndDue)) return undefined;
    const part: TracePart = { task: this.header, capture: this.capture, from: this.from, events: this.events };
    if (ending) {
      const { success, reason = 'completed', ...rest } = ending;
      part.end = {
        ...rest,
        ...(this.commits && { commits: this.commits }),
        reason: this.wasStopped ? 'stopped' : reason,
      };
      part.success = success;
    }
    this.from += this.events.length;
    this.events = [];
    this.isEndSent = ending !== undefined;
    return part;
  }

  /** Whether somebody may be waiting for this part: it ends the task, or follows close on the end. */
  isAwaited({ end }: TracePart, now: number): boolean {
    return end !== undefined && now - (this.firstEndAt ??= now) < endLastsMs;
  }

  private release(calls: number): void {
    for (const { afterCalls, event } of this.early) if (afterCalls <= calls) this.events.push(event);
    this.early = this.early.filter(({ afterCalls }) => afterCalls > calls);
  }
}
