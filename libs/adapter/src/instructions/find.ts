import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { attempt } from '../files';
import type { Env } from '../options';

/** The agent's start waits for each search. */
const limits = { folders: 500, ms: 2_000 };

const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) === true;

/** The paths below a folder, nearest first. Hidden folders and installed packages are listed, but not entered. */
function walk(top: string): { paths: string[]; isWhole: boolean } {
  const paths: string[] = [];
  const folders = [''];
  for (const [at, folder] of folders.entries()) {
    if (at === limits.folders) break;
    for (const entry of attempt(() => readdirSync(join(top, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      paths.push(path);
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(top, path)))) folders.push(`${path}/`);
    }
  }
  return { paths, isWhole: folders.length <= limits.folders };
}

/** The folders of a repository that hold one of the names. In a large one, git finds those that the walk does not reach. */
export async function foldersHolding(names: ReadonlySet<string>, root: string, env: Env): Promise<string[]> {
  const { paths, isWhole } = walk(root);
  const patterns = [...names].flatMap((name) => [`*/${name}`, `*/${name}/*`]);
  const options = { cwd: root, env, timeout: limits.ms, maxBuffer: Infinity };
  const tracked = isWhole
    ? undefined
    : await promisify(execFile)('git', ['ls-files', '-z', '--', ...patterns], options).catch(() => undefined);
  return [...paths, ...(tracked?.stdout.split('\0') ?? [])].flatMap((path) => {
    const steps = path.split('/');
    const at = steps.findIndex((step) => names.has(step));
    return at < 0 ? [] : join(root, ...steps.slice(0, at));
  });
}

/** The files that paths, folders and patterns may stand for. A relative one is tried in each of `folders`. */
export async function filesAt(paths: string[], folders: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of new Set(paths)) {
    const [, fixed = path, pattern] = /^((?:[^*{]*\/)?)([^/]*[*{].*)$/.exec(path) ?? [];
    for (const place of isAbsolute(path) ? [fixed] : folders.map((folder) => resolve(folder, fixed))) {
      if (!isFolder(place)) files.push(place);
      else if (pattern) files.push(...(await matching(pattern, place)));
      else files.push(...walk(place).paths.flatMap((each) => (/\.(md|toml)$/i.test(each) ? join(place, each) : [])));
    }
  }
  return files;
}

async function matching(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  return glob(pattern, { cwd, absolute: true, ignore: ['**/node_modules'], signal: AbortSignal.timeout(limits.ms) });
}
