import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields } from '@economizer/traces/fields';
import { repositoryOf } from '@economizer/traces/identity/repository';
import { attempt, namesIn, readJson } from '../../files';
import type { Env } from '../../options';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';
import { userSettings } from '../user-settings';
import { configFolder } from './transcripts';

export const managedFolder =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
/** Where device management puts a policy on macOS. */
const managedProfile = '/Library/Managed Preferences/com.anthropic.claudecode.plist';

function readProfile(): unknown {
  const convert = (): string =>
    execFileSync('/usr/bin/plutil', ['-convert', 'json', '-o', '-', managedProfile], { encoding: 'utf8' });
  return existsSync(managedProfile) ? parseJson(attempt(convert) ?? '') : undefined;
}

/** The weakest first. */
export function managedFiles(folder: string): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  const names = namesIn(dropIns).filter((name) => /^[^.].*\.json$/.test(name));
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))];
}

/** The administrator's settings that are on this disk, the weakest first. The last is Claude Code's copy of the server's. */
export function managedLayers(env: Env): Fields[] {
  return [
    ...managedFiles(managedFolder).map(readJson),
    readProfile(),
    readJson(join(configFolder(env), 'remote-settings.json')),
  ].map(fields);
}

/** The person's and the project's settings, the weakest first. */
export function personalLayers({ env, cwd }: Omit<CommandLine, 'args'>, flags?: Flags): Fields[] {
  const inProjects = (name: string): string[] =>
    [...new Set([repositoryOf(cwd).root, cwd])].map((folder) => join(folder, '.claude', name));
  const sources = {
    user: [join(configFolder(env), 'settings.json')],
    project: inProjects('settings.json'),
    local: inProjects('settings.local.json'),
  };
  const chosen = flags?.last('--setting-sources');
  const files = Object.entries(sources).flatMap(([source, each]) => (chosen?.includes(source) === false ? [] : each));
  const given = flags?.values('--settings').map((each) => parseJson(each) ?? readJson(resolve(cwd, each))) ?? [];
  return [...files.map(readJson), ...given].map(fields);
}

/** Every layer of the user's and the administrator's settings that is on this disk. They are only ever read. */
export function settingsLayers(line: Omit<CommandLine, 'args'>, flags?: Flags): Fields[] {
  return [...personalLayers(line, flags), ...managedLayers(line.env)];
}

/** All that the person and the administrator have set. `policy` is the latter's settings as the mod read them. */
export function settingsOf(line: Omit<CommandLine, 'args'>, flags?: Flags, policy: Fields = {}): Map<string, unknown> {
  return userSettings(line.env, ...settingsLayers(line, flags), policy, flags?.all ?? {});
}
