import { dirname, join } from 'node:path';
import { folderIn, foldersUpFrom, readText } from '../../files';
import type { Env } from '../../options';

export const systemFolder =
  process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export const configFolder = (env: Env): string => join(folderIn(env, 'GEMINI_CLI_HOME'), '.gemini');

/** The text of the administrator's and the user's settings, and with `project` of its own. They may have comments. */
export function settingsTexts(env: Env, project?: string): string[] {
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(systemFolder, 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? join(dirname(system), 'system-defaults.json');
  const folders = [configFolder(env), ...(project === undefined ? [] : [join(project, '.gemini')])];
  return [system, defaults, ...folders.map((folder) => join(folder, 'settings.json'))].flatMap(
    (file) => readText(file) ?? [],
  );
}

/** With the last two, telemetry would write its own log into the answer on standard output. */
const telemetryVariables = /GEMINI_TELEMETRY_|OTEL_LOG_LEVEL|\bDEBUG(_MODE)?\s*=\s*["']?(true|1)\b/;

/** The text of each `.env` file that Gemini CLI may read. */
export function envFileTexts(env: Env, cwd: string): string[] {
  const folders = [...foldersUpFrom(cwd), dirname(configFolder(env))];
  const files = folders.flatMap((folder) => [join(folder, '.env'), join(folder, '.gemini', '.env')]);
  return files.flatMap((file) => readText(file) ?? []);
}

/** Whether a setting of the user's bears on telemetry. */
export function setsTelemetry(env: Env, cwd: string): boolean {
  const variables = Object.entries(env).map((pair) => pair.join('='));
  return (
    [...variables, ...envFileTexts(env, cwd)].some((text) => telemetryVariables.test(text)) ||
    settingsTexts(env, cwd).some((text) => text.includes('"telemetry"'))
  );
}
