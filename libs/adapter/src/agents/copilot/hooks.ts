import { join } from 'node:path';
import { hookCommand } from '../../host/hook-command';
import type { Env } from '../../options';
import { copilotHome } from './folders';

const fileName = 'economizer.json';
/** None of these decides on a permission. */
const allEvents = [
  'sessionStart',
  'userPromptSubmitted',
  'postToolUse',
  'postToolUseFailure',
  'agentStop',
  'sessionEnd',
];
/** A headless `run` knows when its conversation starts and ends, and each hook costs the start of a process. */
export const headlessEvents = allEvents.filter((event) => !event.startsWith('session'));

export const managedFolder = '/etc/github-copilot';

export const policyHooksFile = (folder = managedFolder): string => join(folder, 'policy.d', fileName);

export function hooksFile(env: Env, root?: string): string {
  return join(root === undefined ? copilotHome(env) : join(root, '.github'), 'hooks', fileName);
}

/** A payload does not name its event, so each command does. */
export function hooksText(events = allEvents): string {
  const hooks = events.map(
    (event) => [event, [{ type: 'command', bash: hookCommand('copilot', event), timeoutSec: 10 }]] as const,
  );
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}
