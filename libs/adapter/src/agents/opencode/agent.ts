import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseJson } from '@economizer/format/json';
import { isFields } from '@economizer/traces/fields';
import { writeWhole } from '../../files';
import { pluginSource } from '../../host/hook-command';
import type { Agent, Launch, LaunchRequest } from '../agent';
import { pluginsAreOff, readCommandLine } from './command-line';
import { npmSettings } from './npm-wait';
import { hasOwnExtensions, pluginName } from './own-extensions';

/** The plugin does everything, masks included. OpenCode adds up the `plugin` lists of all its configuration. */
function launch({ args, env, scratch, invocation, cwd }: LaunchRequest): Launch {
  const untouched = { args: [...args], applied: {} };
  if (!scratch) return untouched;
  if (pluginsAreOff({ args, env }))
    return {
      ...untouched,
      notice: 'With --pure OpenCode loads no plugin, so this run gets no policy and is not traced.',
    };
  const given = env.OPENCODE_CONFIG_CONTENT?.trim() ? parseJson(env.OPENCODE_CONFIG_CONTENT.trim()) : {};
  if (!isFields(given)) {
    return {
      ...untouched,
      notice:
        'The plugin cannot be added to OPENCODE_CONFIG_CONTENT. Make that plain JSON, or run `economizer install opencode`.',
    };
  }
  const file = join(scratch, pluginName);
  writeWhole(file, pluginSource('opencode'));
  const plugin = [given.plugin ?? [], pathToFileURL(file).href].flat();
  // A person's OpenCode is to fetch the package once and for all. With no registry in reach, retries would take a minute.
  const needsNoPackage = invocation.mode === 'headless' && !hasOwnExtensions({ env, cwd: invocation.cwd ?? cwd });
  const offline = { offline: 'true', cache: join(scratch, 'npm') };
  return {
    ...untouched,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...given, plugin }),
      ...npmSettings(env, { fetch_retries: '0', ...(needsNoPackage && offline) }),
    },
  };
}

export const opencode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  profileVariable: 'XDG_CONFIG_HOME',
  testedVersion: '1.19.5',
  read: readCommandLine,
  launch,
  translator: async (host) => new (await import('./translator')).OpenCodeTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
