import { join } from 'node:path';
import { writeWhole } from '../../files';
import { pluginSource } from '../../host/hook-command';
import type { Agent, Launch, LaunchRequest } from '../agent';
import { readCommandLine } from './command-line';

/** Masks are the extension's to apply, since only it learns which tools the user's other extensions bring. */
function launch({ args, scratch }: LaunchRequest): Launch {
  const ours: string[] = [];
  if (scratch) {
    const extension = join(scratch, 'economizer.mjs');
    writeWhole(extension, pluginSource('pi'));
    ours.push('--extension', extension);
  }
  return { args: [...ours, ...args], applied: {} };
}

export const pi: Agent = {
  name: 'pi',
  title: 'pi',
  program: 'pi',
  profileVariable: 'PI_CODING_AGENT_DIR',
  testedVersion: '0.74.2',
  probes: { start: { args: ['--help'], lists: ['--thinking', '--extension'] } },
  read: readCommandLine,
  launch,
  translator: async (host) => new (await import('./translator')).PiTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
