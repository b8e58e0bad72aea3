import type { Gap } from '@economizer/contracts/gaps';
import { limits } from '@economizer/contracts/limits';
import type { Mode } from '@economizer/contracts/names';
import { retryMark } from '@economizer/contracts/retry';
import type {
  CatalogTool,
  CompactionEvent,
  Listing,
  ReportedCost,
  RequestEvent,
  TaskEnd,
  TaskHeader,
  TraceEvent,
  Usage,
} from '@economizer/contracts/trace';
import { captureCall, type RawCall } from '../capture/call';
import { Workspace } from '../capture/workspace';
import { count, name } from '../fields';
import { type MachineHints, recordedEnvironment } from '../identity/environment';
import { type Repository, repositoryOf } from '../identity/repository';
import { onlyPolls } from './polling';
import { type RequestFacts, withFacts } from './request';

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
  /** A conversation may be resumed under another login. */
  billing?: TaskHeader['billing'];
  gaps: Gap[];
  reportedCosts?: ReportedCost[];
  /** The subagents that it started, which have transcripts of their own. */
  subagents: string[];
}

/** What an agent says of a compaction, in its own values. */
interface CompactionFacts extends Pick<CompactionEvent, 'at' | 'subagent'> {
  trigger?: unknown;
  before?: unknown;
  after?: unknown;
}

export function endOf({ ending: reason, lastAt: at, gaps, reportedCosts }: RecordedTask): TaskEnd {
  return { reason, at, ...(gaps.length > 0 && { gaps: [...gaps] }), ...(reportedCosts && { reportedCosts }) };
}

/** What a reader has made of one file so far. Its tasks hold nothing that must stay on the machine. */
export class Recording {
  readonly tasks: RecordedTask[] = [];
  /** Events that may still change. */
  readonly unsettled = new Set<TraceEvent>();
  readonly machine: MachineHints = {};
  conversation?: string;
  agentVersion?: string;
  mode: Mode = 'interactive';
  billing?: TaskHeader['billing'];
  remote?: string;
  /** Where a pull request was opened, which names the repository of a folder that is gone. */
  pullRequestRemote?: string;
  /** The clone whose worktree the agent entered. */
  mainFolder?: string;
  /** The benchmark task that was run, such as `owner__name-123`. */
  instance?: string;
  /** Set where the whole file is a subagent's thread, which belongs to a task of `parent`. */
  thread?: { parent: string; name: string };
  /** What the file quotes of subagents whose own files may be gone, by their names. */
  readonly quoted = new Map<string, Recording>();
  /** Of the folder that the agent started in. */
  repository?: Repository;

  private workspace = new Workspace();
  private readonly prompts = new Map<string, number>();
  private readonly catalog = new Map<string, CatalogTool>();
  private readonly listings = new Map<string, Listing>();
  private catalogIsNew = false;
  /** A compaction alone makes no task, so one that opens a task waits for what follows it. */
  private readonly waiting: CompactionEvent[] = [];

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
      gaps: [],
      subagents: [],
    };
    this.tasks.push(task);
    this.catalogIsNew = this.catalog.size + this.listings.size > 0;
    return task;
  }

  /** Takes the prompt that began the current task. If it is a retry by `run`, the previous task continues instead. */
  prompted(prompt = ''): void {
    const { tasks, task } = this;
    if (!prompt.startsWith(retryMark) || task.events.length > 0 || tasks.at(-2)?.conversation !== task.conversation)
      return;
    tasks.pop();
    this.prompts.set(task.conversation, task.prompt);
    Object.assign(this.task, { ending: 'interrupted', closed: false });
  }

  get task(): RecordedTask {
    return this.tasks.at(-1) ?? this.begin();
  }

  request(model: unknown, usage: Usage, facts: RequestFacts = {}): RequestEvent {
    facts.subagent ??= this.thread?.name;
    const event = withFacts({ type: 'request', model: name(model) ?? 'unknown', usage }, facts);
    this.add(event, facts.at);
    return event;
  }

  call(raw: RawCall, polled = onlyPolls(raw)): void {
    raw.subagent ??= this.thread?.name;
    const event = captureCall(raw, this.workspace);
    if (polled) event.polled = true;
    this.add(event, raw.at);
  }

  compaction({ at, subagent = this.thread?.name, trigger, before, after }: CompactionFacts): CompactionEvent {
    const event: CompactionEvent = { type: 'compaction', at, subagent };
    if (trigger === 'auto' || trigger === 'manual') event.trigger = trigger;
    if (count(before) > 0) event.tokensBefore = count(before);
    if (count(after) > 0) event.tokensAfter = count(after);
    if (this.task.events.length > 0) this.add(event, at);
    else this.waiting.push(event);
    return event;
  }

  /** Notes what is missing or approximate in the current task's usage. */
  lacks(gap: Gap): void {
    if (!this.task.gaps.includes(gap)) this.task.gaps.push(gap);
  }

  /** Notes a subagent that the current task has started. */
  started(subagent: unknown): void {
    const thread = name(subagent);
    if (thread !== undefined) this.task.subagents.push(thread);
  }

  /** Tools stay on offer for the rest of the conversation. */
  offer(tools: readonly CatalogTool[]): void {
    for (const tool of this.thread ? [] : tools) {
      if (this.catalog.has(tool.name) || this.catalog.size >= limits.toolsPerCatalog) continue;
      this.catalog.set(tool.name, tool);
      this.catalogIsNew = true;
    }
  }

  /** A listing's entries also stay for the rest of the conversation. A later listing adds to them. */
  list({ tool, entries: added }: Listing): void {
    if (this.thread || added.length === 0) return;
    const byId = new Map([...(this.listings.get(tool)?.entries ?? []), ...added].map((entry) => [entry.id, entry]));
    this.listings.set(tool, { tool, entries: [...byId.values()].slice(0, limits.entriesPerListing) });
    this.catalogIsNew = true;
  }

  /** Says how the task ends unless it goes on. */
  endsAs(ending: TaskEnd['reason']): void {
    this.task.ending = ending;
  }

  close(ending = this.task.ending, at?: number): void {
    Object.assign(this.task, { ending, closed: true, lastAt: at ?? this.task.lastAt });
    this.unsettled.clear();
  }

  headerOf({ conversation, prompt, startedAt, billing = this.billing }: RecordedTask): TaskHeader {
    const { agent, agentVersion, mode } = this;
    const environment = recordedEnvironment(this.machine);
    return { agent, conversation, prompt, agentVersion, mode, source: 'import', startedAt, environment, billing };
  }

  private add(event: TraceEvent, at: number | undefined): void {
    const { task } = this;
    if (this.catalogIsNew) {
      const listed = this.listings.size > 0 && { listings: [...this.listings.values()] };
      task.events.push({ type: 'catalog', tools: [...this.catalog.values()], ...listed });
    }
    this.catalogIsNew = false;
    if (this.waiting.length > 0) task.events.push(...this.waiting.splice(0));
    task.events.push(event);
    task.closed = false;
    task.billing ??= this.billing;
    task.startedAt ??= at;
    task.lastAt = at ?? task.lastAt;
  }
}
