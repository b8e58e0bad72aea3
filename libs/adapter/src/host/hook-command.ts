import { readFileSync } from 'node:fs';
import { shellWord } from '@economizer/format/shell';
import { savedVariables } from './address';

/** Node and the hook's script, as installed files name them. */
export const installedPaths = (): string[] => [process.execPath, require.resolve('#dist/hook.js')];

/** The program and arguments of a command hook. The event's name goes last. */
const hookArguments = (agent: string): string[] => [...installedPaths(), agent];

/** One helper thread in place of four, and no search for links in a path that has none. */
const quickStart = '--v8-pool-size=1 --preserve-symlinks-main';

/**
 * A command hook as a line for a shell. It exits 0 even once Node or Economizer is gone. Every tool call waits for it, so
 * Node replaces the shell, and starts without the user's extra certificates and options, which only a host needs.
 */
export function hookCommand(agent: string, event: string, assignments: string[] = []): string {
  const [node = '', script = ''] = hookArguments(agent).map(shellWord);
  const aside = Object.entries(savedVariables).map(([name, keeper]) => `${keeper}="$${name}" ${name}=`);
  const command = [...assignments, ...aside, 'exec', node, quickStart, script, agent, event].join(' ');
  return `test -x ${node} && test -f ${script} && ${command} 2>/dev/null; true`;
}

/** The built form of `AGENT.plugin.ts`, a module that the agent itself loads. It may declare `hookArguments`. */
export function pluginSource(agent: string): string {
  const built = readFileSync(require.resolve(`#dist/${agent}.mjs`), 'utf8');
  return `// Written by Economizer.\nconst hookArguments = ${JSON.stringify(hookArguments(agent))};\n${built}`;
}
