import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Options, TokenReport } from '@economizer/minify/api';
import { languageOf } from '@economizer/minify/languages/registry';

interface FolderJob {
  folder: string;
  out?: string;
  /** Whether to count tokens, which takes longer than minifying. */
  counts: boolean;
  options: Options;
}

/** What each thread is given. They all take their next file from `next`. */
export interface WorkerInput extends FolderJob {
  paths: string[];
  next: Int32Array;
}

export interface FileResult {
  path: string;
  note?: string;
  characters: { before: number; after: number };
  tokens?: TokenReport;
}

export const notUtf8 = 'Unchanged: it is not UTF-8 text.';

/** Starting a thread takes about as long as minifying this many files. */
const filesPerThread = 20;

/** A file's tree is garbage once the file is done. With this much room, it is seldom collected before then. */
const resourceLimits = { maxYoungGenerationSizeMb: 96 };

export async function minifyFolder(job: FolderJob): Promise<FileResult[]> {
  if (job.out && existsSync(job.out) && (!statSync(job.out).isDirectory() || readdirSync(job.out).length > 0))
    throw new Error(`${job.out} is a file, or not empty. Name a new folder, so that no file is overwritten.`);
  const paths = sourcesBelow(job.folder, '');
  if (paths.length === 0)
    throw new Error(`${job.folder} holds no Python, TypeScript, JavaScript, Go, Java or Rust file.`);
  const workerData: WorkerInput = { ...job, paths, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(availableParallelism(), Math.ceil(paths.length / filesPerThread));
  const threadResults = Array.from({ length: threads }, async () => {
    const [results] = (await once(
      new Worker(require.resolve('#dist/minify-thread.js'), { workerData, resourceLimits }),
      'message',
    )) as [FileResult[]];
    return results;
  });
  return (await Promise.all(threadResults)).flat().sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Leaves out hidden folders, installed packages and symbolic links. */
function sourcesBelow(folder: string, within: string): string[] {
  return readdirSync(join(folder, within), { withFileTypes: true }).flatMap((entry) => {
    const path = join(within, entry.name);
    if (entry.isDirectory()) return /^\.|^node_modules$/.test(entry.name) ? [] : sourcesBelow(folder, path);
    return entry.isFile() && languageOf(path) ? path : [];
  });
}
