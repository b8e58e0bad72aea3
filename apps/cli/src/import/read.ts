import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { FoundFile } from '@economizer/traces/history/files';
import { type History, type HistoryOptions, readHistory } from '@economizer/traces/history/history';
import type { Contents } from '@economizer/traces/history/source';
import { Progress } from '../terminal/progress';
import { type ThreadData, type FileResult, readFromQueue, type FileQueue } from './file-queue';

/** A thread starts cold, and takes about this much reading to make up for it. */
const bytesPerThread = 30e6;
/** Each has a heap of its own. */
const maxThreads = 4;

function startHelper(work: FileQueue): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const workerData: ThreadData = { ...work, port: port2 };
  const helper = new Worker(require.resolve('#dist/reading-thread.js'), { workerData, transferList: [port2] });
  // What a failed helper leaves unread is read here, so its failure must not end the process.
  helper.on('error', () => undefined).unref();
  return port1;
}

/** Never waits: a file that a helper has not finished by the end is left out, and `readHistory` reads it. */
function readFiles(files: readonly FoundFile[]): Contents[] {
  const bar = new Progress('Reading', files.length);
  // The small files come last, so that all threads end together.
  const queue = files.map((file, at) => ({ ...file, at })).sort((a, b) => b.bytes - a.bytes);
  const work: FileQueue = { queue, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const spareBytes = queue.slice(1).reduce((sum, { bytes }) => sum + bytes, 0);
  const threads = Math.min(availableParallelism(), maxThreads, Math.ceil(spareBytes / bytesPerThread));
  const helpers = Array.from({ length: threads - 1 }, () => startHelper(work));

  const all: Contents[] = [];
  const keep = ({ at, contents }: FileResult): void => {
    all[at] = contents;
    bar.advance();
  };
  for (const result of readFromQueue(work)) {
    keep(result);
    for (const port of helpers) {
      for (let posted; (posted = receiveMessageOnPort(port));) keep(JSON.parse(posted.message as string) as FileResult);
    }
  }
  bar.clear();
  return all;
}

/** Reads transcripts on the machine's cores, with a progress bar. */
export function read(paths: string[], { labels, repo, organisation }: Omit<HistoryOptions, 'readFiles'>): History {
  return readHistory(paths, { labels, repo, organisation, readFiles });
}
