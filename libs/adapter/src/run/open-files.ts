// Where no hook runs, runs that share a folder are told apart by the files that each writes. This needs Linux's `/proc`.
import { constants, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { attempt, namesIn, readText } from '../files';

const lookMs = 100;

function filesWrittenBy(pid: number | string): string[] {
  return namesIn(`/proc/${pid}/fd`).flatMap((descriptor) => {
    const link = `/proc/${pid}/fd/${descriptor}`;
    // The link's own mode says how the file was opened.
    return attempt(() => (lstatSync(link).mode & constants.S_IWUSR ? readlinkSync(link) : undefined)) ?? [];
  });
}

/** Whether any process in sight has the file open for writing. */
export function isBeingWritten(file: string): boolean {
  const path = attempt(() => realpathSync(file)) ?? file;
  return namesIn('/proc').some((name) => /^\d+$/.test(name) && filesWrittenBy(name).includes(path));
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
