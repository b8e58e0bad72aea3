import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from './scratch';

export const projectRoot = join(__dirname, '../..');
export const cliPath = join(projectRoot, 'dist/economizer.js');

export interface CliOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string | Buffer;
}

/** An environment built from nothing, with a fresh HOME unless one is given. */
export function cleanEnvironment(env: Record<string, string> = {}): Record<string, string> {
  return { PATH: process.env.PATH ?? '', HOME: env.HOME ?? scratchFolder(), ...env };
}

/** Runs the built command as a user would. */
export async function economizer(args: string[], { env, cwd, input }: CliOptions = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd, env: cleanEnvironment(env) });
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}

/** Runs a report with `--json`, and fails on any exit code but 0. */
export async function economizerJson<T = any>(args: string[], options?: CliOptions): Promise<T> {
  const { code, stdout, stderr } = await economizer([...args, '--json'], options);
  if (code !== 0) throw new Error(`economizer ${args.join(' ')} exited ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
