// Where no hook runs, only the files that an agent writes to tell apart runs that share a folder. It needs Linux's `/proc`.
import { constants, lstatSync, readlinkSync } from 'node:fs';
import { attempt, namesIn, readText } from '../files';

const lookMs = 100;

function filesWrittenBy(pid: number | string): string[] {
  return namesIn(`/proc/${pid}/fd`).flatMap((descriptor) => {
    const link = `/proc/${pid}/fd/${descriptor}`;
    // The link's own mode says how the file was opened.
    return attempt(() => (lstatSync(link).mode & constants.S_IWUSR ? readlinkSync(link) : undefined)) ?? [];
  });
}

/** The files that any process in sight has open for writing. */
export function filesBeingWritten(): Set<string> {
  return new Set(namesIn('/proc').flatMap((name) => (/^\d+$/.test(name) ? filesWrittenBy(name) : [])));
}

/**
 * Keeps reporting the files that a process or its child has open for writing, since an agent's npm package only starts
 * the real program. Returns the way to stop.
 */
export function watchOpenFiles(pid: number, onFile: (file: string) => void): () => void {
  const timer = setInterval(() => {
    const children = readText(`/proc/${pid}/task/${pid}/children`)?.match(/\d+/g) ?? [];
    for (const file of [pid, ...children].flatMap(filesWrittenBy)) onFile(file);
  }, lookMs).unref();
  return () => clearInterval(timer);
}
