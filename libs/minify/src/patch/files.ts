import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Block, Patched, PatchOptions } from '../api';
import { type NamedEdit, patchNamed } from './patch';
import { Refusal } from './refusal';

export async function patchFiles(
  root: string,
  blocks: readonly Block[],
  options: PatchOptions & { dryRun?: boolean } = {},
): Promise<Patched[]> {
  const top = realpathSync(root);
  const byFile = new Map<string, NamedEdit[]>();
  for (const [index, block] of blocks.entries()) {
    const path = pathWithin(top, block.path);
    byFile.set(path, [...(byFile.get(path) ?? []), { ...block, name: `block ${index + 1}` }]);
  }
  const results: Patched[] = [];
  for (const [path, edits] of byFile) {
    const before = read(top, path);
    if (before === undefined && path.includes('\\'))
      throw new Refusal('path', `${path} does not exist. Write its path with "/", and with no backslash.`);
    if (before === undefined && edits[0]?.search !== '')
      throw new Refusal(
        'path',
        `${path} does not exist. Give its path from the repository's root; to create it, leave SEARCH empty.`,
      );
    results.push({ ...(await patchNamed({ path, text: before ?? '' }, edits, options)), before });
  }
  if (!options.dryRun)
    writeAll(
      top,
      results.filter(({ before, text }) => before !== text),
    );
  return results;
}

/** A path from the root, with every symbolic link followed, so that two names of one file are one. */
function pathWithin(top: string, path: string): string {
  const refuse = (problem: string): Refusal =>
    new Refusal('path', `${path} ${problem}. Name a file inside the repository, from its root.`);
  let existing = resolve(top, path);
  const rest: string[] = [];
  try {
    for (; !lstatSync(existing, { throwIfNoEntry: false }); existing = dirname(existing))
      rest.unshift(basename(existing));
    existing = realpathSync.native(existing);
  } catch {
    throw refuse('is not a usable path');
  }
  const parts = relative(top, join(existing, ...rest)).split(sep);
  if (parts[0] === '..' || isAbsolute(parts.join(sep))) throw refuse('is outside the repository');
  if (parts.some((part) => part.toLowerCase() === '.git')) throw refuse("is in Git's own folder");
  if (rest.length === 0 && !statSync(existing).isFile()) throw refuse('is not a file');
  return parts.join('/');
}

function read(top: string, path: string): string | undefined {
  if (!lstatSync(join(top, path), { throwIfNoEntry: false })) return undefined;
  const bytes = readFileSync(join(top, path));
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new Refusal('unsafe', `${path} is not UTF-8 text, so it cannot be patched. Convert it first.`);
  return bytes.toString();
}

/** Writes every file beside its target first, so that a full disk or a read-only folder leaves all of them as they were. */
function writeAll(top: string, files: Patched[]): void {
  const staged = new Map<string, string>();
  const folders: string[] = [];
  try {
    for (const { path, before, text } of files) {
      const target = join(top, path);
      if (read(top, path) !== before)
        throw new Refusal('unsafe', `${path} changed while it was being patched. Read it again.`);
      const folder = mkdirSync(dirname(target), { recursive: true });
      if (folder) folders.push(folder);
      const draft = join(dirname(target), `.${randomUUID()}.patch`);
      staged.set(draft, target);
      writeFileSync(draft, text, { flag: 'wx', flush: true, mode: before === undefined ? 0o666 : 0o600 });
      if (before === undefined) continue;
      const { mode, uid, gid } = statSync(target);
      if (!(mode & constants.S_IWUSR))
        throw new Refusal('path', `${path} is read-only. Leave it alone, or make it writable.`);
      if (process.getuid?.() === 0) chownSync(draft, uid, gid);
      chmodSync(draft, mode);
    }
    const nested = [...staged.values()].find((target) => lstatSync(target, { throwIfNoEntry: false })?.isDirectory());
    if (nested) throw new Refusal('path', `${relative(top, nested)} cannot be both a file and a folder.`);
  } catch (error) {
    for (const leftover of [...staged.keys(), ...folders]) rmSync(leftover, { recursive: true, force: true });
    throw error;
  }
  for (const [draft, target] of staged) renameSync(draft, target);
}
