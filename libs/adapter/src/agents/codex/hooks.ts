import { join } from 'node:path';
import { fields, list } from '@economizer/traces/fields';
import { readJson } from '../../files';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';
import { codexHome, managedFolder, projectFolders, type Settings } from './settings';

/** Tells a command hook of ours, whichever copy of Economizer wrote it. */
export const isOurCommand = (command: unknown): boolean =>
  typeof command === 'string' && /hook\.js'? codex \w+ /.test(command);

const isOurs = (group: unknown): boolean => list(fields(group).hooks).some(({ command }) => isOurCommand(command));

/**
 * Whether the hook that carries skills is installed and approved, as far as the settings tell before launch. Codex
 * alone decides whether it runs.
 */
export function promptHookIsTrusted(
  { env, cwd }: Omit<CommandLine, 'args'>,
  flags: Flags,
  settings: Settings,
): boolean {
  if (settings.get('features', 'hooks') === false) return false;
  if (list(settings.get('hooks', 'UserPromptSubmit')).some(isOurs)) return true;
  if (settings.get('allow_managed_hooks_only') === true) return false;
  return [managedFolder, codexHome(env), ...projectFolders(cwd)].some((folder) => {
    const file = join(folder, 'hooks.json');
    const at = list(fields(fields(readJson(file)).hooks).UserPromptSubmit).findIndex(isOurs);
    const state = fields(settings.get('hooks', 'state', `${file}:user_prompt_submit:${at}:0`));
    const needsNoApproval = folder === managedFolder || flags.has('--dangerously-bypass-hook-trust');
    return at >= 0 && state.enabled !== false && (needsNoApproval || state.trusted_hash !== undefined);
  });
}
