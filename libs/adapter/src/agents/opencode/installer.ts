import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { problem, warning } from '../../doctor/finding';
import { pluginSource } from '../../host/hook-command';
import type { Finding, Installer, InstallTarget } from '../agent';
import { pluginsAreOff } from './command-line';
import { managedFolder, pluginName, userFolder } from './own-extensions';

function configFolder({ env, home, root }: InstallTarget): string {
  return root === undefined ? userFolder(env, home) : join(root, '.opencode');
}

export const installer: Installer = {
  changes: (target) => [{ file: join(configFolder(target), 'plugins', pluginName), content: pluginSource('opencode') }],

  advice:
    'It takes effect the next time that OpenCode starts. That start needs an npm registry, unless OpenCode has run here before.',

  managed: {
    folder: managedFolder,
    changes: (folder) => [
      { file: join(folder, pluginName), content: pluginSource('opencode') },
      {
        file: join(folder, 'opencode.json'),
        items: [{ path: ['plugin'], value: pathToFileURL(join(folder, pluginName)).href }],
      },
    ],
    namesItsFolder: true,
  },

  check(target) {
    const findings: Finding[] = [];
    const folder = configFolder(target);
    if (pluginsAreOff({ args: [], env: target.env })) {
      findings.push(problem('OPENCODE_PURE keeps the plugin from running.', 'Unset it.'));
    }
    if (!existsSync(join(folder, 'node_modules'))) {
      findings.push(
        warning(
          `OpenCode has not fetched its plugin package into ${folder}, and waits for that at each start.`,
          'Start OpenCode once with an npm registry in reach.',
        ),
      );
    }
    return findings;
  },
};
