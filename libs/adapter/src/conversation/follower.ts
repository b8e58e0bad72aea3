import type { CatalogTool, TraceEvent, TracePart } from '@economizer/contracts/trace';
import { TranscriptFile } from '@economizer/traces/readers/file';
import type { Format } from '@economizer/traces/readers/format';
import { Transcript } from '@economizer/traces/readers/transcript';
import { attempt } from '../files';

/** Where an agent writes a conversation down. The functions are called again at each poll. */
export interface TranscriptSource {
  format: Format;
  /** Undefined until it is known. Without one, the records come through `hear`. */
  file?(): string | undefined;
  subagentFiles?(main: string): string[];
  /** True while no hook feeds the loop guard, which then reads the transcript. */
  isWatched?(): boolean;
  /** Where hooks feed the guard: the events that none of them reports, and that it reads in the transcript. */
  isUnhooked?(event: TraceEvent): boolean;
  /** The events that a hook has reported already, and that would be counted twice. */
  isReportedByHook?(event: TraceEvent): boolean;
  /** Corrects an event by what only the hooks have told. */
  amend?(event: TraceEvent): TraceEvent;
  /** The tools on offer, where the records do not tell them. */
  catalog?: CatalogTool[];
  /** No hook reports a compaction, so the one in the transcript makes the skills due again. */
  showsCompaction?: boolean;
  /** Sees each event of this run's tasks as it is read. */
  onEvent?(event: TraceEvent): void;
}

/** Reads a growing transcript with the reader that `import` uses, so that both make the same tasks of it. */
export class Follower {
  private readonly main: Transcript;
  private mainFile?: TranscriptFile;
  /** By file, or by the name given to `hear`. */
  private readonly subagents = new Map<string, Transcript>();
  private readonly files: TranscriptFile[] = [];

  constructor(
    readonly source: TranscriptSource,
    private readonly folder: string,
  ) {
    this.main = new Transcript([source.format], folder);
    this.main.recording?.offer(source.catalog ?? []);
  }

  hear(record: unknown, subagent?: string): void {
    (subagent === undefined ? this.main : this.subagent(subagent)).read(record);
  }

  /** What has become final since the last call. With `hasEnded`, also what the reader held back. */
  read(hasEnded: boolean): { parts: TracePart[]; ofSubagents: TraceEvent[] } {
    this.findFiles();
    // An agent names its transcript before it makes it.
    for (const file of this.files) attempt(() => file.readOn());
    const take = (transcript: Transcript): TracePart[] => {
      if (hasEnded) transcript.flush();
      return transcript.take();
    };
    const parts = take(this.main);
    const ofSubagents = [...this.subagents.values()].flatMap(take).flatMap(({ events }) => events);
    return { parts: [...parts, ...this.begunBy(ofSubagents)], ofSubagents };
  }

  /** A subagent's events can come before the request that started it, and so be the first of their task. */
  private begunBy(ofSubagents: TraceEvent[]): TracePart[] {
    const { recording } = this.main;
    const task = recording?.tasks.at(-1);
    if (!recording || task?.events.length !== 0) return [];
    const isBegun = ofSubagents.some((event) => 'at' in event && (event.at ?? 0) >= (task.startedAt ?? Infinity));
    return isBegun ? [{ task: recording.headerOf(task), capture: 'live', from: 0, events: [] }] : [];
  }

  private findFiles(): void {
    const path = this.mainFile?.path ?? this.source.file?.();
    if (path === undefined) return;
    if (!this.mainFile) this.files.push((this.mainFile = new TranscriptFile(path, this.main)));
    for (const each of this.source.subagentFiles?.(path) ?? []) {
      if (!this.subagents.has(each)) this.files.push(new TranscriptFile(each, this.subagent(each)));
    }
  }

  private subagent(key: string): Transcript {
    const transcript = this.subagents.get(key) ?? new Transcript([this.source.format], this.folder);
    this.subagents.set(key, transcript);
    return transcript;
  }
}
