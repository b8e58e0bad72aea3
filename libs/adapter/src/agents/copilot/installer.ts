import { problem } from '../../doctor/finding';
import type { Installer } from '../agent';
import { hooksFile, hooksText, managedFolder, policyHooksFile } from './hooks';
import { settingsText, turnsHooksOff } from './settings';

export const installer: Installer = {
  // Copilot loads every file in a hooks folder, so none of the user's settings need change.
  changes: ({ env, root }) => [{ file: hooksFile(env, root), content: hooksText() }],
  advice: "It takes effect in the next Copilot session. A repository's hooks run only once its folder is trusted.",
  needsLauncher: true,
  managed: { folder: managedFolder, changes: (folder) => [{ file: policyHooksFile(folder), content: hooksText() }] },

  check({ env, home, root }) {
    if (!turnsHooksOff(settingsText({ env, cwd: root ?? home }))) return [];
    const fix = 'Remove the setting, or have an administrator run `economizer install copilot --managed DIR`.';
    return [problem("Copilot's setting disableAllHooks keeps the hooks from running.", fix)];
  },
};
