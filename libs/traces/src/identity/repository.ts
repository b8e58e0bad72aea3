import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { repositoryKey } from '@economizer/contracts/repository';
import { name } from '../fields';
import { trimmedText, gitSettingsIn, keyOfRemote } from './remote';

export interface Repository {
  /** `github.com/owner/name`; without a remote, `local/` and the folder's name and hash. */
  key: string;
  /** The key of what it is a fork of: its remote named `upstream`. */
  upstream?: string;
  /** The top of this clone or worktree. */
  root: string;
}

/** How far a clone of a clone on the same disk is followed to its remote. */
const maxLocalClones = 3;

const real = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

/** The folder with the settings that all worktrees of a clone share. `top` may be a bare repository. */
function gitFolderOf(top: string): string {
  const dotGit = join(top, '.git');
  const own = resolve(top, /^gitdir: (.+)/.exec(trimmedText(dotGit))?.[1] ?? (existsSync(dotGit) ? dotGit : '.'));
  return resolve(own, trimmedText(join(own, 'commondir')));
}

/** The hash keeps apart folders of one name, and stands for the path without giving it away. */
function localKey(folder: string): string {
  const isHome = folder === homedir() || /^(?:[A-Za-z]:)?[\\/](?:home|Users)[\\/][^\\/]+$/.test(folder);
  const label = isHome ? 'home' : (folder.split(/[\\/]/).at(-1) ?? '').replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-');
  return repositoryKey(`local/${name(label.slice(0, 80).normalize()) ?? 'root'}-${hashOf(folder).slice(0, 8)}`);
}

/** By the remote named `origin`, or else the first. */
function keysOf(top: string, followed = 0): Omit<Repository, 'root'> {
  const git = gitFolderOf(top);
  const main = basename(git) === '.git' ? dirname(git) : git;
  const settings = gitSettingsIn(join(git, 'config'));
  const remotes = settings.filter((setting) => setting.name === 'remote.url');
  const urlOf = (remote: string): string | undefined => remotes.find(({ subsection }) => subsection === remote)?.value;
  const origin = urlOf('origin') ?? remotes[0]?.value;
  if (origin === undefined || followed === maxLocalClones) return { key: localKey(real(main)) };
  const key = keyOfRemote(origin, settings);
  if (key === undefined) return keysOf(resolve(main, origin.replace(/^file:\/\//, '')), followed + 1);
  const upstream = keyOfRemote(urlOf('upstream') ?? '', settings) ?? key;
  return upstream === key ? { key } : { key, upstream };
}

/** The folder may be gone. */
export function repositoryOf(folder: string): Repository {
  const start = /^[A-Za-z]:[\\/]/.test(folder) ? folder : resolve(folder);
  for (let top = start; top !== dirname(top); top = dirname(top)) {
    // A repository of dotfiles in the home folder is not the repository of every folder below it.
    if (top === homedir() && top !== start) break;
    if (existsSync(join(top, '.git'))) return { ...keysOf(top), root: top };
  }
  return { key: localKey(real(start)), root: start };
}
