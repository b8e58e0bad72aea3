import { join } from 'node:path';
import { fields, list } from '@economizer/traces/fields';
import { folderIn, foldersUpFrom, homeOf, namesIn, readJson, readText } from '../../files';
import type { Env } from '../../options';
import type { CommandLine } from '../agent';

export const pluginName = 'economizer.js';

export const managedFolder = process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';

export function userFolder(env: Env, home = homeOf(env)): string {
  return join(env.XDG_CONFIG_HOME?.trim() ? env.XDG_CONFIG_HOME : join(home, '.config'), 'opencode');
}

function configFolders({ env, cwd }: Omit<CommandLine, 'args'>): string[] {
  return [
    userFolder(env),
    ...[homeOf(env), ...foldersUpFrom(cwd)].map((folder) => join(folder, '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ];
}

/** The text of all settings that are on this machine. They may have comments. */
export function settingsTexts({ env, cwd }: Omit<CommandLine, 'args'>): string[] {
  const files = [...configFolders({ env, cwd }), ...foldersUpFrom(cwd), managedFolder].flatMap((folder) =>
    ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)),
  );
  const texts = [...files, join(userFolder(env), 'config.json'), env.OPENCODE_CONFIG ?? ''].map(readText);
  return [...texts, env.OPENCODE_CONFIG_CONTENT].filter((text) => text !== undefined);
}

/** The models that the person has picked in the terminal interface. The newest is the default from then on. */
export function recentModels(env: Env): unknown[] | undefined {
  const state = folderIn(env, 'XDG_STATE_HOME', '.local', 'state');
  const recent = list(fields(readJson(join(state, 'opencode', 'model.json'))).recent);
  return recent.length > 0 ? recent : undefined;
}

/** Whether the user may have plugins, tools or packages of their own, for which OpenCode needs npm as it starts. */
export function hasOwnExtensions({ env, cwd }: Omit<CommandLine, 'args'>): boolean {
  const folders = configFolders({ env, cwd });
  const modules = folders.flatMap((folder) =>
    ['plugin', 'plugins', 'tool', 'tools'].flatMap((name) => namesIn(join(folder, name))),
  );
  const packages = folders.flatMap((folder) =>
    Object.keys(fields(fields(readJson(join(folder, 'package.json'))).dependencies)),
  );
  // A login can bring an organisation's remote configuration.
  const logins = readText(join(env.XDG_DATA_HOME ?? join(homeOf(env), '.local', 'share'), 'opencode', 'auth.json'));
  return (
    modules.some((name) => name !== pluginName) ||
    packages.some((name) => name !== '@opencode-ai/plugin') ||
    settingsTexts({ env, cwd }).some((text) => text.includes('"plugin"')) ||
    [logins, env.OPENCODE_AUTH_CONTENT].some((text) => text?.includes('"wellknown"'))
  );
}
