import { homedir } from 'node:os';
import { join } from 'node:path';
import { fields } from '@economizer/traces/fields';
import { foldersUpFrom, namesIn, readJson, readText } from '../../files';
import type { Env } from '../../options';
import type { CommandLine } from '../agent';

export const pluginName = 'economizer.js';

const managedFolder = process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';

export function userFolder(env: Env, home = env.HOME ?? homedir()): string {
  return join(env.XDG_CONFIG_HOME?.trim() ? env.XDG_CONFIG_HOME : join(home, '.config'), 'opencode');
}

/** Whether the user may have plugins, tools or packages of their own, for which OpenCode needs npm as it starts. */
export function hasOwnExtensions({ env, cwd }: Omit<CommandLine, 'args'>): boolean {
  const home = env.HOME ?? homedir();
  const projects = foldersUpFrom(cwd);
  const folders = [
    userFolder(env),
    ...[home, ...projects].map((folder) => join(folder, '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ];
  const modules = folders.flatMap((folder) =>
    ['plugin', 'plugins', 'tool', 'tools'].flatMap((name) => namesIn(join(folder, name))),
  );
  const packages = folders.flatMap((folder) =>
    Object.keys(fields(fields(readJson(join(folder, 'package.json'))).dependencies)),
  );
  const files = [...folders, ...projects, managedFolder].flatMap((folder) =>
    ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)),
  );
  const settings = [...files, join(userFolder(env), 'config.json'), env.OPENCODE_CONFIG ?? ''].map(readText);
  // A login can bring an organisation's configuration from afar.
  const logins = readText(join(env.XDG_DATA_HOME ?? join(home, '.local', 'share'), 'opencode', 'auth.json'));
  return (
    modules.some((name) => name !== pluginName) ||
    packages.some((name) => name !== '@opencode-ai/plugin') ||
    [...settings, env.OPENCODE_CONFIG_CONTENT].some((text) => text?.includes('"plugin"')) ||
    [logins, env.OPENCODE_AUTH_CONTENT].some((text) => text?.includes('"wellknown"'))
  );
}
