import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { matchesAny, matchesPattern, repositoryKey } from '@economizer/contracts/repository';
import { name } from '../fields';

// Reads git's and ssh's files itself: that needs neither program, and starts no process before an agent.

const maxIncludeDepth = 5;
/** `insteadOf` rules are ignored for these hosts: such a rule names a mirror that other people do not use. */
const publicForge = /^(?:github\.com|gitlab\.com|bitbucket\.org|dev\.azure\.com)\//;

/** Empty for a file that is absent, unreadable or no plain file. */
export function trimmedText(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

const pathFrom = (folder: string, path: string): string => resolve(folder, path.replace(/^~(?=\/)/, homedir()));

export interface GitSetting {
  /** Section and name in lower case, such as `remote.url`. */
  name: string;
  subsection?: string;
  value: string;
}

/** With those of the files that it includes, whatever their conditions. */
export function gitSettingsIn(file: string, depth = 0): GitSetting[] {
  let [section, subsection]: (string | undefined)[] = [];
  return trimmedText(file)
    .split('\n')
    .flatMap((line) => {
      const heading = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/.exec(line);
      if (heading) [, section, subsection] = heading;
      const [, key, quoted, bare = ''] =
        /^\s*([\w-]+)\s*=\s*(?:"([^"]+)"|([^#;]+))/.exec(line.slice(heading?.[0].length)) ?? [];
      if (key === undefined) return [];
      const setting = { name: `${section ?? ''}.${key}`.toLowerCase(), subsection, value: quoted ?? bare.trim() };
      const includes = /^include(?:if)?\.path$/.test(setting.name) && depth < maxIncludeDepth;
      return includes ? gitSettingsIn(pathFrom(dirname(file), setting.value), depth + 1) : setting;
    });
}

function userGitSettings(): GitSetting[] {
  const {
    GIT_CONFIG_SYSTEM = '/etc/gitconfig',
    GIT_CONFIG_GLOBAL,
    XDG_CONFIG_HOME = join(homedir(), '.config'),
  } = process.env;
  const own = GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [join(XDG_CONFIG_HOME, 'git', 'config'), join(homedir(), '.gitconfig')];
  return [GIT_CONFIG_SYSTEM, ...own].flatMap((file) => gitSettingsIn(file));
}

/** Applies the longest `insteadOf` that fits, as git does. */
function rewritten(remote: string, settings: readonly GitSetting[]): string {
  const [rule] = settings
    .filter((setting) => setting.name === 'url.insteadof' && remote.startsWith(setting.value))
    .sort((a, b) => b.value.length - a.value.length);
  return rule ? `${rule.subsection ?? ''}${remote.slice(rule.value.length)}` : remote;
}

function filesMatching(path: string): string[] {
  const folder = dirname(path);
  try {
    return readdirSync(folder)
      .sort()
      .filter((each) => matchesPattern(basename(path), each))
      .map((each) => join(folder, each));
  } catch {
    return [];
  }
}

/** The first `HostName` that an SSH configuration gives for a host. */
function hostNameIn(file: string, host: string, depth = 0): string | undefined {
  let applies = true;
  for (const line of trimmedText(file).split('\n')) {
    const [word = '', ...values] = line
      .replaceAll('"', '')
      .trim()
      .split(/[\s=]+/);
    const keyword = word.toLowerCase();
    if (keyword === 'host' || keyword === 'match') {
      const patterns = keyword === 'host' ? values.map((each) => each.toLowerCase()) : [];
      applies =
        matchesAny(patterns, host) &&
        !matchesAny(
          patterns.filter((each) => each.startsWith('!')),
          `!${host}`,
        );
    } else if (applies && keyword === 'hostname') return values[0]?.replace('%h', host);
    else if (applies && keyword === 'include' && depth < maxIncludeDepth) {
      const files = values.flatMap((each) => filesMatching(pathFrom(join(homedir(), '.ssh'), each)));
      const found = files.map((each) => hostNameIn(each, host, depth + 1)).find(Boolean);
      if (found) return found;
    }
  }
  return undefined;
}

function withoutSshAlias(remote: string): string {
  const [, start = '', host, rest = ''] =
    /^((?:git\+)?ssh:\/\/(?:[^/]*@)?|[^/]*@|)([^/:@]+)(?!:\/\/)([:/].*)$/s.exec(remote) ?? [];
  const real = host && hostNameIn(join(homedir(), '.ssh', 'config'), host.toLowerCase());
  // An address, or the end of a tunnel, is not what others call the host.
  return real?.includes('.') && !isIP(real) ? `${start}${real}${rest}` : remote;
}

const isFolder = (remote: string): boolean => /^(?:file:|[A-Za-z]:[\\/]|[./~])|^[^:]*$/.test(remote);

/** The key of a remote as this user's git and ssh would reach it, or undefined for one that is a folder on some disk. */
export function keyOfRemote(remote: string, ofClone: readonly GitSetting[] = []): string | undefined {
  if (remote === '') return undefined;
  const asWritten = isFolder(remote) ? undefined : name(repositoryKey(remote));
  if (publicForge.test(asWritten ?? '')) return asWritten;
  const url = rewritten(remote, [...userGitSettings(), ...ofClone]);
  return isFolder(url) ? asWritten : name(repositoryKey(withoutSshAlias(url)));
}
