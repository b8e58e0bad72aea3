import { join } from 'node:path';
import { fields } from '@economizer/traces/fields';
import type { Finding, Installer } from '../agent';
import { pluginFiles } from './plugin-files';
import { settingsLayers } from './settings';
import { configFolder } from './transcripts';

export const installer: Installer = {
  // Claude Code loads any plugin in a skills folder, so none of the user's settings need change.
  changes({ env, root }) {
    const folder = join(root === undefined ? configFolder(env) : join(root, '.claude'), 'skills', 'economizer');
    return pluginFiles().map(([name, content]) => ({ file: join(folder, name), content }));
  },

  advice: 'It takes effect in the next Claude Code session.',

  check({ env, home, root }) {
    const layers = settingsLayers({ env, cwd: root ?? home });
    const blocking = ['disableAllHooks', 'allowManagedHooksOnly'].filter((name) =>
      layers.some((layer) => layer[name] === true),
    );
    const findings = blocking.map((name): Finding => ({
      level: 'problem',
      detail: `Claude Code's setting ${name} keeps the plugin from running.`,
      fix: 'Remove the setting, or have the plugin rolled out through managed settings.',
    }));
    if (layers.some((layer) => fields(layer.enabledPlugins)['economizer@skills-dir'] === false)) {
      findings.push({
        level: 'problem',
        detail: 'The plugin is disabled.',
        fix: 'Run `claude plugin enable economizer@skills-dir`.',
      });
    }
    return findings;
  },
};
