import { join } from 'node:path';
import { parse } from 'smol-toml';
import { type Fields, valueAt } from '@economizer/traces/fields';
import { attempt, folderIn, foldersUpFrom, readText } from '../../files';
import type { Env } from '../../options';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';

export const managedFolder = '/etc/codex';

export const codexHome = (env: Env): string => folderIn(env, 'CODEX_HOME', '.codex');

/** Empty for text that is no TOML, which Codex itself will report. */
export function tomlOf(text = ''): Fields {
  return attempt(() => parse(text.replace(/^\uFEFF/, ''))) ?? {};
}

/** Where a project's own settings may be: in the working folder, or any above it. */
export function projectFolders(cwd: string): string[] {
  return foldersUpFrom(cwd).map((folder) => join(folder, '.codex'));
}

/** The settings that the user and the administrator have made, in files or by flags. They are only ever read. */
export class Settings {
  /** The most specific first. */
  readonly layers: Fields[];

  constructor({ env, cwd }: Omit<CommandLine, 'args'>, flags: Flags) {
    const home = codexHome(env);
    const own = flags.has('--ignore-user-config') ? [] : [join(home, 'config.toml')];
    const files = [
      ...projectFolders(cwd).flatMap((folder) => (folder === home ? [] : join(folder, 'config.toml'))),
      ...flags.values('--profile').map((name) => join(home, `${name}.config.toml`)),
      ...own,
      ...['config.toml', 'managed_config.toml', 'requirements.toml'].map((name) => join(managedFolder, name)),
    ];
    const given = [
      ...flags.values('--disable').map((feature) => tomlOf(`features.${feature}=false`)),
      ...flags.values('--enable').map((feature) => tomlOf(`features.${feature}=true`)),
      // Codex takes a value that is no TOML as text.
      ...flags
        .values('--config')
        .flatMap((pair) => [
          tomlOf(pair.replace(/=(.*)/s, (_, text: string) => `=${JSON.stringify(text)}`)),
          tomlOf(pair),
        ]),
    ];
    this.layers = [...given.reverse(), ...files.map((file) => tomlOf(readText(file)))];
  }

  /** The value at a path of keys, or undefined where nobody has set it. */
  get(...path: string[]): unknown {
    return this.layers.map((layer) => valueAt(layer, path)).find((value) => value !== undefined);
  }
}
