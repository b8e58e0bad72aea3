import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from '../../files';
import type { Env } from '../../options';

const systemFolder = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export function configFolder(env: Env): string {
  return join(env.GEMINI_CLI_HOME?.trim() ? env.GEMINI_CLI_HOME : (env.HOME ?? homedir()), '.gemini');
}

/** The text of the administrator's and the user's settings, and with `project` of its own. They may have comments. */
export function settingsTexts(env: Env, project?: string): string[] {
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(systemFolder, 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? join(dirname(system), 'system-defaults.json');
  const folders = [configFolder(env), ...(project === undefined ? [] : [join(project, '.gemini')])];
  return [system, defaults, ...folders.map((folder) => join(folder, 'settings.json'))].flatMap(
    (file) => readText(file) ?? [],
  );
}
