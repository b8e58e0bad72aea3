import { readlinkSync } from 'node:fs';
import { attempt, namesIn, readText } from '../files';

const lookMs = 100;

/**
 * Keeps reporting the files that a process or its child has open, since an agent's npm package only starts the real
 * program. Where no hook runs, nothing else tells apart runs that share a folder. It needs Linux's `/proc`. Returns
 * the way to stop.
 */
export function watchOpenFiles(pid: number, onFile: (file: string) => void): () => void {
  const timer = setInterval(() => {
    const children = readText(`/proc/${pid}/task/${pid}/children`)?.match(/\d+/g) ?? [];
    for (const folder of [pid, ...children].map((each) => `/proc/${each}/fd`)) {
      for (const descriptor of namesIn(folder)) onFile(attempt(() => readlinkSync(`${folder}/${descriptor}`)) ?? '');
    }
  }, lookMs).unref();
  return () => clearInterval(timer);
}
