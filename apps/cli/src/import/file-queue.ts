import type { MessagePort } from 'node:worker_threads';
import { type Contents, readSources } from '@economizer/traces/history/source';

/** What the threads that read files have in common. */
export interface FileQueue {
  /** Each with its place in the result. */
  queue: { path: string; at: number }[];
  /** How many of them have been taken. */
  taken: Int32Array;
}

export interface FileResult {
  at: number;
  contents: Contents;
}

/** What a helper thread is started with. It posts each `FileResult` as JSON, which is quicker to take in than a clone. */
export interface ThreadData extends FileQueue {
  port: MessagePort;
}

/** Reads the files that no other thread takes first. */
export function* readFromQueue({ queue, taken }: FileQueue): Generator<FileResult> {
  for (let file; (file = queue[Atomics.add(taken, 0, 1)]);) yield { at: file.at, contents: readSources(file.path) };
}
