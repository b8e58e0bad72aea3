import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { repositoryKey } from '@economizer/contracts/repository';
import { name } from '../fields';

export interface Repository {
  /** `github.com/owner/name`; without a remote, `local/` and the folder's name and hash. */
  key: string;
  /** The top of this clone or worktree. */
  root: string;
}

/** How far a clone of a clone on the same disk is followed to its remote. */
const maxLocalClones = 3;

/** Empty for a file that is absent, unreadable or no plain file. */
function contentOf(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

const real = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

/** The folder with the settings that all worktrees of a clone share. `top` may be a bare repository. */
function gitFolderOf(top: string): string {
  const dotGit = join(top, '.git');
  const own = resolve(top, /^gitdir: (.+)/.exec(contentOf(dotGit))?.[1] ?? (existsSync(dotGit) ? dotGit : '.'));
  return resolve(own, contentOf(join(own, 'commondir')));
}

/** `origin`, or else the first. */
function remoteOf(config: string): string | undefined {
  const urls = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split('\n').map((each) => each.trim())) {
    if (line.startsWith('[')) remote = /^\[remote\s+"(.*)"\]/i.exec(line)?.[1];
    const url = /^url\s*=\s*(?:"([^"]+)"|([^#;]+))/i.exec(line);
    if (url && remote !== undefined && !urls.has(remote)) urls.set(remote, (url[1] ?? url[2] ?? '').trim());
  }
  return urls.get('origin') ?? [...urls.values()][0];
}

/** The hash keeps apart folders of one name, and stands for the path without giving it away. */
function localKey(folder: string): string {
  const isHome = folder === homedir() || /^(?:[A-Za-z]:)?[\\/](?:home|Users)[\\/][^\\/]+$/.test(folder);
  const label = isHome ? 'home' : (folder.split(/[\\/]/).at(-1) ?? '').replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-');
  return repositoryKey(`local/${name(label.slice(0, 80).normalize()) ?? 'root'}-${hashOf(folder).slice(0, 8)}`);
}

/** The key of a remote, or undefined for one that is a folder on some disk. */
export function keyOfRemote(remote: string): string | undefined {
  return /^(?:file:|[A-Za-z]:[\\/]|[./~])|^[^:]*$/.test(remote) ? undefined : name(repositoryKey(remote));
}

function keyOf(top: string, followed = 0): string {
  const git = gitFolderOf(top);
  const main = basename(git) === '.git' ? dirname(git) : git;
  const remote = remoteOf(contentOf(join(git, 'config')));
  if (remote === undefined || followed === maxLocalClones) return localKey(real(main));
  return keyOfRemote(remote) ?? keyOf(resolve(main, remote.replace(/^file:\/\//, '')), followed + 1);
}

/** Reads git's files itself: that needs no git, and starts no process before an agent. The folder may be gone. */
export function repositoryOf(folder: string): Repository {
  const start = /^[A-Za-z]:[\\/]/.test(folder) ? folder : resolve(folder);
  for (let top = start; top !== dirname(top); top = dirname(top)) {
    // A repository of dotfiles in the home folder is not the repository of every folder below it.
    if (top === homedir() && top !== start) break;
    if (existsSync(join(top, '.git'))) return { key: keyOf(top), root: top };
  }
  return { key: localKey(real(start)), root: start };
}
