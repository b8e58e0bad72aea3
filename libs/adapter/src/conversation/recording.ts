import { randomUUID } from 'node:crypto';
import type { InterventionEvent, TaskEnd, TaskHeader, TraceEvent, TracePart } from '@economizer/contracts/trace';

/** One task's events, from when they are known until they are handed to the spool. */
export class Recording {
  /** Another process that records the same task numbers its events by itself. */
  private readonly capture = `live-${randomUUID().slice(0, 8)}`;
  private events: TraceEvent[] = [];
  private from = 0;
  private calls = 0;
  /** Hooks run ahead of a transcript, so an intervention waits here for the call that it followed. */
  private early: { afterCalls: number; event: InterventionEvent }[] = [];
  private ending?: { end: TaskEnd; success?: boolean };
  private endIsDue = false;

  constructor(readonly header: TaskHeader) {}

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  add(event: TraceEvent): void {
    this.events.push(event);
    if (event.type === 'call') this.release(++this.calls);
  }

  intervene(event: InterventionEvent, afterCalls: number): void {
    this.early.push({ afterCalls, event });
    this.release(this.hasEnded ? Infinity : this.calls);
  }

  end(reason: TaskEnd['reason'], success?: boolean, at = Date.now()): void {
    this.release(Infinity);
    this.ending = { end: { at, reason }, success };
    this.endIsDue = true;
  }

  /** What is new since the last call. Events that come after the end repeat it, and so correct the task. */
  takePart(): TracePart | undefined {
    if (this.events.length === 0 && !this.endIsDue) return undefined;
    const part = { task: this.header, capture: this.capture, from: this.from, events: this.events, ...this.ending };
    this.from += this.events.length;
    this.events = [];
    this.endIsDue = false;
    return part;
  }

  private release(calls: number): void {
    while (this.early[0] && this.early[0].afterCalls <= calls) this.events.push(...this.early.splice(0, 1).map(({ event }) => event));
  }
}
