import { taskIdOf } from '@economizer/contracts/hash';
import type { CatalogTool, InterventionEvent, TaskHeader, TraceEvent } from '@economizer/contracts/trace';
import { toolKey } from '@economizer/tools/agents/known';
import { batchesOf } from '@economizer/traces/batches';
import type { Outbox } from '../spool/outbox';
import type { Setup } from './prepare';
import { Recording } from './recording';

/** What only the agent can tell of a task. */
export type TaskFacts = Pick<TaskHeader, 'agentVersion' | 'billing' | 'startedAt'>;

/** The tasks of one conversation, on their way to the outbox. */
export class Trace {
  current?: Recording;
  /** Hooks can run so far ahead of a transcript that the guard acts before its task has shown. */
  private readonly early: Parameters<Recording['intervene']>[] = [];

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
    this.current?.end();
    this.send(false);
    const { audience, pin } = this.setup;
    const { agent, mode, environment, workload } = audience;
    const known = { agentVersion, billing, startedAt, environment, workload, assignment: pin.assignment };
    this.current = new Recording({ agent, conversation: this.conversation, prompt, mode, source: 'live', ...known });
    for (const each of this.early.splice(0)) this.current.intervene(...each);
  }

  intervene(event: InterventionEvent, afterCalls: number): void {
    if (this.current) this.current.intervene(event, afterCalls);
    else this.early.push([event, afterCalls]);
  }

  add(event: TraceEvent): void {
    if (!this.current) return;
    this.current.add(event.type === 'catalog' ? { ...event, tools: this.unmasked(event.tools) } : event);
    // A prompt that led to nothing takes no number, as in an import.
    const { prompt } = this.current.header;
    if (event.type === 'catalog' || this.setup.pin.tasks > prompt) return;
    this.setup.pin.tasks = prompt + 1;
    this.savePin();
  }

  send(holdsEnd: boolean): void {
    const part = this.current?.takePart(holdsEnd);
    if (part) for (const batch of batchesOf(this.setup.audience.repo, [part])) this.outbox.add(batch);
  }

  /** The catalog shows which masks took: one whose definition was sent all the same is not claimed. */
  private unmasked(tools: CatalogTool[]): CatalogTool[] {
    const applied = this.setup.pin.assignment?.applied;
    if (!applied) return tools;
    const keyOf = (name: string): string => toolKey(this.setup.audience.agent, name);
    const sent = new Set(tools.filter(({ deferred }) => !deferred).map(({ name }) => keyOf(name)));
    applied.maskedTools = applied.maskedTools.filter((masked) => !sent.has(keyOf(masked)));
    const masked = new Set(applied.maskedTools.map(keyOf));
    return tools.filter(({ name }) => !masked.has(keyOf(name)));
  }
}
