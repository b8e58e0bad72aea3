import { readFileSync } from 'node:fs';

/** A word for a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The program and arguments of a command hook. The event's name goes last. */
function hookArguments(agent: string): string[] {
  return [process.execPath, require.resolve('#dist/hook.js'), agent];
}

/**
 * A command hook as a line for a shell. It exits 0 even once Node or Economizer is gone. The hook makes no TLS
 * connection, and Node would take three times as long to start if it read extra certificates.
 */
export function hookCommand(agent: string, event: string): string {
  const command = [...hookArguments(agent), event].map(shellWord).join(' ');
  return `ECONOMIZER_CA_CERTS="$NODE_EXTRA_CA_CERTS" NODE_EXTRA_CA_CERTS= ${command} 2>/dev/null || true`;
}

/** The built form of `AGENT.plugin.ts`, a module that the agent itself loads. It may declare `hookArguments`. */
export function pluginSource(agent: string): string {
  const built = readFileSync(require.resolve(`#dist/${agent}.mjs`), 'utf8');
  return `// Written by Economizer.\nconst hookArguments = ${JSON.stringify(hookArguments(agent))};\n${built}`;
}
