import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseName } from '../digest/names';
import { manifestName, namesInManifest } from './manifests';

const maxManifests = 300;
const maxManifestBytes = 500_000;
/** One listing serves the conversations that begin within this time, such as all those of an import. */
const keepMs = 60_000;

const listings = new Map<string, ReadonlySet<string> | undefined>();
let listedAt = 0;

function trackedFiles(root: string): string[] | undefined {
  if (!existsSync(join(root, '.git'))) return undefined;
  // A repository's own settings could have git run a program as its file monitor.
  const { status, stdout } = spawnSync('git', ['-C', root, '-c', 'core.fsmonitor=', 'ls-files', '-z'], {
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 2_000,
    windowsHide: true,
  });
  // Where git is absent or refuses, there is still a checkout, and nothing in it is known to be tracked.
  return status === 0 ? stdout.split('\0') : [];
}

function manifestAt(path: string): string {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= maxManifestBytes ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

function namesIn(root: string, files: readonly string[]): Set<string> {
  const names = new Set<string>();
  const manifests: string[] = [];
  let lastFolder = '';
  for (const file of files) {
    const name = baseName(file);
    const folder = file.slice(0, -name.length);
    if (folder !== lastFolder) for (const each of (lastFolder = folder).split('/')) names.add(each);
    names.add(name);
    if (manifestName.test(name)) manifests.push(file);
  }
  for (const file of manifests.sort((a, b) => a.length - b.length).slice(0, maxManifests)) {
    for (const name of namesInManifest(baseName(file), manifestAt(join(root, file)))) {
      // Code imports `my-package` as `my_package`.
      for (const part of name.split('/')) names.add(part).add(part.toLowerCase().replaceAll('-', '_'));
    }
  }
  return names;
}

/** The names of tracked files and folders, and those in tracked manifests. Undefined where `root` is no checkout. */
export function trackedNames(root: string): ReadonlySet<string> | undefined {
  const now = Date.now();
  if (now - listedAt > keepMs) {
    listings.clear();
    listedAt = now;
  }
  if (!listings.has(root)) {
    const files = trackedFiles(root);
    listings.set(root, files && namesIn(root, files));
  }
  return listings.get(root);
}
