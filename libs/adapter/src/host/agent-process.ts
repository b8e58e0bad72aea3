import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Env } from '../options';
import { agentPidVariable } from './address';

/** How the agent whose hook has this environment was started. Without `ps`, it has no terminal and no arguments. */
export async function agentProcess(env: Env): Promise<{ hasTerminal: boolean; args: string[] }> {
  const listing = promisify(execFile)('ps', ['-ww', '-o', 'tty=', '-o', 'args=', '-p', env[agentPidVariable] ?? '']);
  const [terminal = '', ...args] = (await listing.catch(() => ({ stdout: '?' }))).stdout.trim().split(/\s+/);
  return { hasTerminal: !terminal.startsWith('?'), args };
}
