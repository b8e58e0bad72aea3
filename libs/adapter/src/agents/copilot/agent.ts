import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeWhole } from '../../files';
import type { Agent, Launch, LaunchRequest } from '../agent';
import { flagsOf, readCommandLine } from './command-line';
import { headlessEvents, hooksFile, hooksText, policyHooksFile } from './hooks';
import { settingsText, turnsHooksOff } from './settings';

/** Copilot announces a mask, as text or as JSON. The bytes are read as Latin-1, so its bullet is three characters. */
const remarks =
  /^\xe2\x97\x8f (Disabled tools: [\w., -]+(\n {2}[\w., -]+)*|Unknown tool name in the tool excludedlist:\s+"[\w.-]+")\n\n|^\{"type":"session\.info","data":\{"infoType":"configuration","message":"(Disabled tools|Unknown tool name in the tool excludedlist): .*\n/gm;

/** Our flags go first and in their `=` form, so that they swallow none of the user's words. */
function launch({ args, env, invocation, plan, scratch, ...line }: LaunchRequest): Launch {
  const { cwd = line.cwd, mode } = invocation;
  const { maskedTools } = plan;
  const ours: string[] = [];
  // The user's own list adds to this one.
  if (maskedTools.length > 0) ours.push(`--excluded-tools=${maskedTools.join(',')}`);

  // A repository's own hooks run only where the folder is trusted, so they cannot be counted on.
  const areInstalled = readText(hooksFile(env)) === hooksText() || existsSync(policyHooksFile());
  if (scratch && !areInstalled && !turnsHooksOff(settingsText({ env, cwd }))) {
    writeWhole(join(scratch, 'plugin', 'plugin.json'), JSON.stringify({ name: 'economizer', hooks: 'hooks.json' }));
    writeWhole(join(scratch, 'plugin', 'hooks.json'), hooksText(mode === 'headless' ? headlessEvents : undefined));
    ours.push(`--plugin-dir=${join(scratch, 'plugin')}`);
  }
  const flags = flagsOf(args);
  const announces = mode === 'headless' && maskedTools.length > 0 && !flags.has('--excluded-tools');
  return {
    args: [...ours, ...args],
    applied: { maskedTools },
    remarks: announces ? { on: 'stdout', pattern: remarks } : undefined,
  };
}

export const copilot: Agent = {
  name: 'copilot',
  title: 'Copilot CLI',
  program: 'copilot',
  profileVariable: 'COPILOT_HOME',
  testedVersion: '1.0.102',
  probes: { start: { args: ['--help'], lists: ['--excluded-tools', '--reasoning-effort', '--plugin-dir'] } },
  read: readCommandLine,
  launch,
  stopSignal: 'SIGINT',
  translator: async (host) => new (await import('./translator')).CopilotTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
