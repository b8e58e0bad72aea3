import { readFileSync } from 'node:fs';
import { shellWord } from '@economizer/format/shell';
import { agentPidVariable, savedVariables } from './address';

/** Node and the hook's script, as installed files name them. */
export const installedPaths = (): string[] => [process.execPath, require.resolve('#dist/hook.js')];

/**
 * Shell code that replaces the shell with Node running one of this copy's scripts. An upgrade can move either of them, and
 * the shell then goes on to its next command, which should be `fromPath`.
 */
export function execOwn(script: string, words: string, nodeFlags: string[] = []): string {
  const [node, file] = [shellWord(process.execPath), shellWord(require.resolve(`#dist/${script}.js`))];
  return `test -x ${node} && test -f ${file} && exec ${[node, ...nodeFlags, file, words].join(' ')}`;
}

/**
 * Shell code for the PATH without the folders that a checkout can fill: relative ones, and those that npm adds. It never
 * ends empty, which would mean the working folder. Gemini CLI would paste the value of a plain `$NAME` into the code.
 */
export const safePath =
  '$(set -f; IFS=:; for folder in ${PATH-}; do case ${folder-} in (*/node_modules/.bin*) ;; (/*) printf %s: "${folder-}";; esac; done)/dev/null';

/** Shell code that runs the `economizer` on `safePath`. An agent's own shell need not be one that understands that. */
export const fromPath = (words: string): string =>
  `/bin/sh -c ${shellWord(`PATH=${safePath}; exec economizer "$@"`)} sh ${words}`;

/** One helper thread in place of four, and no search for links in a path that has none. */
const quickStart = ['--v8-pool-size=1', '--preserve-symlinks-main'];

/**
 * A command hook as a line for a shell. It exits 0 even once Node or Economizer is gone. Every tool call waits for it, so
 * Node starts without the user's extra certificates and options, which only a host needs.
 */
export function hookCommand(agent: string, event: string, assignments: string[] = []): string {
  const aside = Object.entries(savedVariables).map(([name, keeper]) => `${keeper}="$${name}" ${name}=`);
  const words = `${agent} ${event} 2>/dev/null`;
  return `export ${[...assignments, `${agentPidVariable}=$PPID`, ...aside].join(' ')}; ${execOwn('hook', words, quickStart)}; ${fromPath(`hook ${words}`)}; true`;
}

/** The built form of `AGENT.plugin.ts`, a module that the agent itself loads. It may declare `hookArguments`. */
export function pluginSource(agent: string): string {
  const built = readFileSync(require.resolve(`#dist/${agent}.mjs`), 'utf8');
  // The plugin adds the event's name, which the shell takes as $0.
  const hookArguments = ['/bin/sh', '-c', hookCommand(agent, '"$0"')];
  return `// Written by Economizer.\nconst hookArguments = ${JSON.stringify(hookArguments)};\n${built}`;
}
