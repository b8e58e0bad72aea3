import type { TraceEvent, TracePart } from '@economizer/contracts/trace';
import { TranscriptFile } from '@economizer/traces/readers/file';
import type { Format } from '@economizer/traces/readers/format';
import { Transcript } from '@economizer/traces/readers/transcript';
import { attempt } from '../files';

/** Where an agent writes a conversation down. The functions are asked again at each look. */
export interface Following {
  format: Format;
  /** Undefined until it is known. */
  file(): string | undefined;
  subagentFiles?(main: string): string[];
  /** True while no hook feeds the loop guard, which then reads the transcript. */
  isWatched?(): boolean;
}

/** Reads a growing transcript with the reader that `import` uses, so that both make the same tasks of it. */
export class Follower {
  private main?: TranscriptFile;
  private readonly subagents = new Map<string, TranscriptFile>();

  constructor(
    readonly following: Following,
    private readonly folder: string,
  ) {}

  /** What has become final since the last call. With `hasEnded`, also what the reader held back. */
  read(hasEnded: boolean): { parts: TracePart[]; ofSubagents: TraceEvent[] } {
    const path = this.main?.path ?? this.following.file();
    if (path === undefined) return { parts: [], ofSubagents: [] };
    for (const each of this.following.subagentFiles?.(path) ?? []) {
      if (!this.subagents.has(each)) this.subagents.set(each, this.open(each));
    }
    const take = (file: TranscriptFile): TracePart[] => {
      // An agent names its transcript before it makes it.
      attempt(() => file.readOn());
      if (hasEnded) file.transcript.flush();
      return file.transcript.take();
    };
    return {
      parts: take((this.main ??= this.open(path))),
      ofSubagents: [...this.subagents.values()].flatMap(take).flatMap(({ events }) => events),
    };
  }

  private open(path: string): TranscriptFile {
    return new TranscriptFile(path, new Transcript([this.following.format], this.folder));
  }
}
