import { limits } from '@economizer/contracts/limits';
import type { Mode } from '@economizer/contracts/names';
import type { CatalogTool, RequestEvent, TaskEnd, TaskHeader, TraceEvent, Usage } from '@economizer/contracts/trace';
import { captureCall, type RawCall } from '../capture/call';
import { Workspace } from '../capture/workspace';
import { name } from '../fields';
import { type MachineHints, recordedEnvironment } from '../identity/environment';
import { type Repository, repositoryOf } from '../identity/repository';

export interface RecordedTask {
  conversation: string;
  prompt: number;
  startedAt?: number;
  events: TraceEvent[];
  /** How it ends if nothing more happens in it. */
  ending: TaskEnd['reason'];
  lastAt?: number;
  /** Nothing more is expected in it. */
  closed: boolean;
  /** Equal for a task and its copy in a forked or resumed conversation. */
  origin?: string;
}

/** What a reader has made of one file so far. It holds nothing that must stay on the machine but `folder`. */
export class Recording {
  readonly tasks: RecordedTask[] = [];
  /** Requests whose usage may still change. */
  readonly unsettled = new Set<TraceEvent>();
  readonly machine: MachineHints = {};
  conversation?: string;
  agentVersion?: string;
  mode: Mode = 'interactive';
  billing?: TaskHeader['billing'];
  remote?: string;
  /** The benchmark task that was run, such as `owner__name-123`. */
  instance?: string;
  /** Set where the whole file is a subagent's thread, which belongs to a task of `parent`. */
  thread?: { parent: string; name: string };
  /** Of the folder that the agent started in. */
  repository?: Repository;

  private workspace = new Workspace();
  private readonly prompts = new Map<string, number>();
  private readonly catalog = new Map<string, CatalogTool>();
  private catalogIsNew = false;

  constructor(public agent: string) {}

  /** The first folder named is the one that the agent started in. */
  startIn(folder: string | undefined): void {
    if (this.repository || !folder || !/^(?:\/|[A-Za-z]:[\\/])[^\0]{0,1000}$/.test(folder)) return;
    this.machine.folder = folder;
    this.repository = repositoryOf(folder);
    this.workspace = new Workspace(this.repository.root);
  }

  /** Starts a task. A prompt that led to nothing, such as a local command, takes no number. */
  begin(at?: number): RecordedTask {
    const conversation = this.conversation ?? 'unknown';
    const last = this.tasks.at(-1);
    if (last?.events.length === 0) {
      this.tasks.pop();
      this.prompts.set(last.conversation, last.prompt);
    } else if (last) this.close();
    const prompt = this.prompts.get(conversation) ?? 0;
    this.prompts.set(conversation, prompt + 1);
    const task: RecordedTask = {
      conversation,
      prompt,
      startedAt: at,
      events: [],
      ending: 'interrupted',
      closed: false,
    };
    this.tasks.push(task);
    this.catalogIsNew = this.catalog.size > 0;
    return task;
  }

  get task(): RecordedTask {
    return this.tasks.at(-1) ?? this.begin();
  }

  request(model: unknown, usage: Usage, at?: number, subagent = this.thread?.name): RequestEvent {
    const event: RequestEvent = { type: 'request', model: name(model) ?? 'unknown', usage };
    if (at !== undefined) event.at = at;
    if (subagent !== undefined) event.subagent = subagent;
    this.add(event, at);
    return event;
  }

  call(raw: RawCall): void {
    raw.subagent ??= this.thread?.name;
    this.add(captureCall(raw, this.workspace), raw.at);
  }

  compaction(at?: number, subagent = this.thread?.name): void {
    if (this.task.events.length > 0) this.add({ type: 'compaction', at, subagent }, at);
  }

  /** Tools stay on offer for the rest of the conversation. */
  offer(tools: readonly CatalogTool[]): void {
    for (const tool of this.thread ? [] : tools) {
      if (this.catalog.has(tool.name) || this.catalog.size >= limits.toolsPerCatalog) continue;
      this.catalog.set(tool.name, tool);
      this.catalogIsNew = true;
    }
  }

  /** Says how the task ends unless it goes on. */
  endsAs(ending: TaskEnd['reason']): void {
    this.task.ending = ending;
  }

  close(ending = this.task.ending, at?: number): void {
    Object.assign(this.task, { ending, closed: true, lastAt: at ?? this.task.lastAt });
    this.unsettled.clear();
  }

  headerOf({ conversation, prompt, startedAt }: RecordedTask): TaskHeader {
    const { agent, agentVersion, mode, billing } = this;
    const environment = recordedEnvironment(this.machine);
    return { agent, conversation, prompt, agentVersion, mode, source: 'import', startedAt, environment, billing };
  }

  private add(event: TraceEvent, at: number | undefined): void {
    const { task } = this;
    if (this.catalogIsNew) task.events.push({ type: 'catalog', tools: [...this.catalog.values()] });
    this.catalogIsNew = false;
    task.events.push(event);
    task.closed = false;
    task.startedAt ??= at;
    task.lastAt = at ?? task.lastAt;
  }
}
