import { join } from 'node:path';
import { fields, list } from '@economizer/traces/fields';
import { readJson } from '../../files';
import type { CommandLine } from '../agent';
import type { Flags } from '../flags';
import { codexHome, managedFolder, projectFolders, type Settings } from './settings';

/** Tells a command hook of ours, whichever copy of Economizer wrote it. */
export const isOurCommand = (command: unknown): boolean =>
  typeof command === 'string' && /hook\.js'? codex \w+ /.test(command);

/** The MCP server through which most hooks reach the host. */
export const relayName = 'economizer';

const isOurs = (group: unknown): boolean =>
  list(fields(group).hooks).some(({ command, server }) => server === relayName || isOurCommand(command));

/** Codex's spelling of an event in the key of a hook's approval. */
export const eventKey = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** Whether our hook for an event is installed and approved, as far as the settings tell. Codex alone decides whether it runs. */
export function hookIsTrusted(
  event: string,
  { env, cwd }: Omit<CommandLine, 'args'>,
  flags: Flags,
  settings: Settings,
): boolean {
  if (settings.get('features', 'hooks') === false) return false;
  if (list(settings.get('hooks', event)).some(isOurs)) return true;
  if (settings.get('allow_managed_hooks_only') === true) return false;
  return [managedFolder, codexHome(env), ...projectFolders(cwd)].some((folder) => {
    const file = join(folder, 'hooks.json');
    const at = list(fields(fields(readJson(file)).hooks)[event]).findIndex(isOurs);
    const state = fields(settings.get('hooks', 'state', `${file}:${eventKey(event)}:${at}:0`));
    const needsNoApproval = folder === managedFolder || flags.has('--dangerously-bypass-hook-trust');
    return at >= 0 && state.enabled !== false && (needsNoApproval || state.trusted_hash !== undefined);
  });
}
