import { join } from 'node:path';
import { writeWhole } from '../../files';
import type { Agent, Launch, LaunchRequest } from '../agent';
import { flagsOf, readCommandLine } from './command-line';
import { pluginFiles } from './plugin-files';
import { pluginAccessUnderRun, lossUnderRun } from './reach';

/** Our flags go first and in their `=` form, so that they neither swallow the user's words nor land after a `--`. */
function launch({ args, env, cwd, invocation, plan, scratch }: LaunchRequest): Launch {
  const flags = flagsOf(args);
  const ours: string[] = [];
  const maskedTools = invocation.hasStreamedTasks ? [] : plan.maskedTools;

  const isNamedByUs = !invocation.resumes || flags.has('--fork-session');
  if (invocation.conversation && isNamedByUs && !flags.has('--session-id'))
    ours.push(`--session-id=${invocation.conversation}`);
  // The user's own list and deny rules add to this one.
  if (maskedTools.length > 0) ours.push(`--disallowedTools=${maskedTools.join(',')}`);
  const { reach, limit, bringsPlugin } = pluginAccessUnderRun({ env, cwd }, flags);
  if (scratch && bringsPlugin) {
    for (const [name, content] of pluginFiles(reach)) writeWhole(join(scratch, 'plugin', name), content);
    ours.push(`--plugin-dir=${join(scratch, 'plugin')}`);
  }
  return {
    args: [...ours, ...args],
    applied: { maskedTools },
    notice: flags.has('--no-session-persistence')
      ? 'With --no-session-persistence Claude Code keeps no transcript, so this run is not traced.'
      : reach === 'none' && limit
        ? `${limit.cause} ${lossUnderRun} ${limit.fix}`
        : undefined,
  };
}

export const claudeCode: Agent = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  profileVariable: 'CLAUDE_CONFIG_DIR',
  testedVersion: '2.1.358',
  probes: {
    start: {
      args: ['--help'],
      lists: [
        '--session-id',
        '--disallowedTools',
        '--effort',
        '--plugin-dir',
        '--exclude-dynamic-system-prompt-sections',
      ],
    },
  },
  read: readCommandLine,
  launch,
  translator: async (host) => new (await import('./translator')).ClaudeTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
