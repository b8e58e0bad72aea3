import { lstatSync, mkdirSync } from 'node:fs';

/** Set for an agent that `run` started: the agent's name, a space, and the socket of the host inside `run`. */
export const hostVariable = 'ECONOMIZER_HOST';

/** Set by a command hook: the id of the agent's process. */
export const agentPidVariable = 'ECONOMIZER_AGENT_PID';

/** A host's answer to a command hook, which is then to give this reason and end the agent with a failure. */
export interface FailAgent {
  failAgent: string;
}

/** Node's variables that a command hook empties, each with the one that keeps its value for the background host. */
export const savedVariables = { NODE_EXTRA_CA_CERTS: 'ECONOMIZER_CA_CERTS', NODE_OPTIONS: 'ECONOMIZER_NODE_OPTIONS' };

/** FNV-1a. `node:crypto` would take a hook longer to load than all else that it does. */
function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

/**
 * A folder that only this user can enter, which is all that protects the sockets in it. It is not under the adapter's
 * home, since a socket's path may have only about a hundred bytes.
 */
export function socketFolder(env: NodeJS.ProcessEnv): string {
  const uid = process.getuid?.();
  const folder = `${env.TMPDIR && Buffer.byteLength(env.TMPDIR) < 60 ? env.TMPDIR : '/tmp'}/economizer-${String(uid)}`;
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = found ?? lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new Error(`${folder} is open to other users. Remove it, or set TMPDIR to a folder of your own.`);
  }
  return folder;
}

/** The background host does not share its caller's working folder. */
export function portableEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const relative = ['ECONOMIZER_HOME', 'ECONOMIZER_TOKEN_FILE'].filter((name) => /^\s*[^\s/]/.test(env[name] ?? ''));
  return { ...env, ...Object.fromEntries(relative.map((name) => [name, `${process.cwd()}/${env[name] ?? ''}`])) };
}

/** One background host serves all installed hooks that share a home and a copy of Economizer. */
export function daemonSocket(env: NodeJS.ProcessEnv): string {
  return `${socketFolder(env)}/${shortHash([env.ECONOMIZER_HOME, env.HOME, __dirname].join('\0'))}.sock`;
}

/** Where the host inside `run` listens. With no scratch folder, nothing does. */
export const socketIn = (scratch = ''): string => `${scratch}/host`;

/** The host inside `run`, if `run` started this agent. */
export function runSocket(env: NodeJS.ProcessEnv, agent: string): string | undefined {
  const value = env[hostVariable];
  return value?.startsWith(`${agent} `) ? value.slice(agent.length + 1) : undefined;
}
