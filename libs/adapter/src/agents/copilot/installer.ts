import { join } from 'node:path';
import { problem } from '../../doctor/finding';
import { readText } from '../../files';
import { hookCommand } from '../../host/hook-command';
import type { Change } from '../../install/changes';
import type { Item } from '../../install/json-edit';
import type { Env } from '../../options';
import type { Installer } from '../agent';
import { copilotHome } from './folders';
import { hooksFile, hooksText, managedFolder, policyHooksFile } from './hooks';
import { keysIn, settingsText, turnsHooksOff } from './settings';

/** Copilot has room for one status line, so ours goes only where the person has none, also in the older `config.json`. */
function statusLineIn(env: Env): Change[] {
  if (keysIn(readText(join(copilotHome(env), 'config.json')) ?? '').statusLine) return [];
  const value = { type: 'command', command: hookCommand('copilot', 'statusLine'), refreshInterval: 30 };
  const items: Item[] = [{ path: ['statusLine'], value, isWhole: true, yields: true }];
  return [{ file: join(copilotHome(env), 'settings.json'), items }];
}

export const installer: Installer = {
  changes: ({ env, root }) => [
    { file: hooksFile(env, root), content: hooksText() },
    ...(root === undefined ? statusLineIn(env) : []),
  ],
  advice: "It takes effect in the next Copilot session. A repository's hooks run only once its folder is trusted.",
  needsLauncher: true,
  managed: { folder: managedFolder, changes: (folder) => [{ file: policyHooksFile(folder), content: hooksText() }] },

  check({ env, home, root }) {
    if (!turnsHooksOff(settingsText({ env, cwd: root ?? home }))) return [];
    const fix = 'Remove the setting, or have an administrator run `economizer install copilot --managed DIR`.';
    return [problem("Copilot's setting disableAllHooks keeps the hooks from running.", fix)];
  },
};
