import { isUtf8 } from 'node:buffer';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, writeWhole } from '../files';

/** Where a path leads, also through a link whose target is not there yet, as dotfile managers make. */
export function targetOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const folder = targetOf(dirname(path));
    const link = attempt(() => readlinkSync(join(folder, basename(path))));
    return link === undefined ? join(folder, basename(path)) : targetOf(resolve(folder, link));
  }
}

/** Throws where writing the text back would not give the same bytes. */
export function textOf(file: string): string | undefined {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  if (bytes && !isUtf8(bytes)) throw new Error(`${file} is not UTF-8. Save it as that, then try again.`);
  return bytes?.toString();
}

/** A file that exists is written in place, which keeps its owner, permissions, links and mount. `mode` is for a new one. */
export function rewrite(file: string, text: string, mode = 0o644): void {
  const target = targetOf(file);
  if (!existsSync(target)) {
    mkdirSync(dirname(target), { recursive: true });
    writeWhole(target, text, mode);
    return;
  }
  const bytes = Buffer.from(text);
  // It grows by blanks first, so that a full disk leaves the settings as they were.
  appendFileSync(target, ' '.repeat(Math.max(0, bytes.length - statSync(target).size)));
  writeFileSync(target, bytes, { flag: 'r+' });
  truncateSync(target, bytes.length);
}
