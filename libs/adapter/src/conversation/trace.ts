import { taskIdOf } from '@economizer/contracts/hash';
import type { TaskHeader, TraceEvent, TracePart } from '@economizer/contracts/trace';
import { toolKey } from '@economizer/tools/agents/known';
import { batchesOf } from '@economizer/traces/batches';
import { version as adapterVersion } from 'economizer/package.json';
import type { Outbox } from '../spool/outbox';
import { CommitFinder } from './commits';
import { awaitCommit } from './late-commits';
import { holdMs } from './pace';
import type { Setup } from './prepare';
import { type Ending, TaskBuffer } from './task-buffer';

/** What only the agent can tell of a task. */
export type TaskFacts = Pick<TaskHeader, 'agentVersion' | 'billing' | 'startedAt'>;

/** The tasks of one conversation, on their way to the outbox. */
export class Trace {
  current?: TaskBuffer;
  /** For a conversation in an arm. Commits tie its cost to a pull request, and decide whether a person's succeeded. */
  private commits?: CommitFinder;
  /** The newest end that was sent, as a part that repeats it. */
  private lastEnd?: TracePart;
  /** Set from a prompt until the transcript shows which task it belongs to. */
  private promptedAt?: number;
  /** What hooks have told meanwhile. They can run far ahead of a transcript. */
  private readonly early: { event: TraceEvent; afterCalls: number }[] = [];

  constructor(
    private readonly conversation: string,
    private readonly setup: Setup,
    private readonly outbox: Outbox,
    private readonly savePin: () => void,
  ) {}

  get taskId(): string | undefined {
    return this.current && taskIdOf(this.current.header);
  }

  /** Ends the task before it. */
  begin(prompt: number, { agentVersion, billing, startedAt = Date.now() }: TaskFacts): void {
    this.end();
    this.send(false);
    const { audience, pin, root } = this.setup;
    const { agent, mode, environment, workload } = audience;
    if (pin.assignment) this.commits ??= new CommitFinder(root, startedAt, mode);
    const known = {
      agentVersion,
      adapterVersion,
      billing,
      startedAt,
      environment,
      workload,
      assignment: pin.assignment,
    };
    this.current = new TaskBuffer({ agent, conversation: this.conversation, prompt, mode, source: 'live', ...known });
    this.settle();
  }

  /** May be called again: the person often commits after the agent has answered. */
  end(ending: Ending = {}): void {
    if (!this.current) return;
    this.current.end(ending);
    const ids = this.commits?.take();
    if (ids && (ids.length > 0 || this.current.header.mode === 'interactive')) this.current.addCommits(ids);
  }

  /** A prompt has been submitted, and the transcript is yet to show its task. */
  expect(): void {
    this.promptedAt = Date.now();
  }

  /** Adds what a hook has told to the newest prompt's task, after so many of its calls. */
  place(event: TraceEvent, afterCalls: number): void {
    if (this.current && this.promptedAt === undefined) this.current.place(this.unmasked(event), afterCalls);
    else this.early.push({ event, afterCalls });
  }

  add(event: TraceEvent): void {
    if (!this.current) return;
    // The main thread has gone on past the prompt, which therefore only steered the running task.
    if (event.type !== 'catalog' && !event.subagent && (event.at ?? 0) > (this.promptedAt ?? Infinity)) this.settle();
    this.current.add(this.unmasked(event));
    if (event.type === 'call') this.commits?.see(event, this.current.header.startedAt);
    // A prompt that led to nothing takes no number, as in an import.
    const { prompt } = this.current.header;
    if (event.type === 'catalog' || this.setup.pin.tasks > prompt) return;
    this.setup.pin.tasks = prompt + 1;
    this.savePin();
  }

  /** Saves what is new, and sends all of the task that is not sent yet. Without its end, that can wait. */
  send(holdsEnd: boolean): void {
    this.save(holdsEnd);
    if (!holdsEnd) this.outbox.release();
  }

  /** Puts what is new into the spool, where it waits unless it ends the task. */
  save(holdsEnd: boolean): void {
    const { current } = this;
    const part = current?.takePart(holdsEnd);
    if (!current || !part) return;
    if (part.end) this.lastEnd = { ...part, from: part.from + part.events.length, events: [] };
    const { repo, mode } = this.setup.audience;
    const waitMs = current.isAwaited(part, Date.now()) ? 0 : (this.setup.service.options.holdMs ?? holdMs[mode]);
    for (const batch of batchesOf(repo, [part])) this.outbox.hold(batch, part.capture, waitMs);
  }

  close(ending?: Ending): void {
    this.end(ending);
    this.send(false);
    const { service, audience, root } = this.setup;
    const files = this.commits?.uncommitted() ?? [];
    if (this.lastEnd && files.length > 0)
      awaitCommit(service, { repo: audience.repo, root, closedAt: Date.now(), files, part: this.lastEnd });
  }

  private settle(): void {
    this.promptedAt = undefined;
    for (const { event, afterCalls } of this.early.splice(0)) this.place(event, afterCalls);
  }

  /** The catalog shows which masks took: one whose definition was sent all the same is not claimed. */
  private unmasked(event: TraceEvent): TraceEvent {
    const applied = this.setup.pin.assignment?.applied;
    if (!applied || event.type !== 'catalog') return event;
    const { tools } = event;
    const keyOf = (name: string): string => toolKey(this.setup.audience.agent, name);
    const sent = new Set(tools.filter(({ deferred }) => !deferred).map(({ name }) => keyOf(name)));
    applied.maskedTools = applied.maskedTools.filter((masked) => !sent.has(keyOf(masked)));
    const masked = new Set(applied.maskedTools.map(keyOf));
    return { ...event, tools: tools.filter(({ name }) => !masked.has(keyOf(name))) };
  }
}
