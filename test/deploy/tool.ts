import { execFile } from 'node:child_process';
import { cleanEnvironment, projectRoot } from '../harness/cli';
import { type Program, programPath } from '../../scripts/packages/programs';

/** Runs a deployment tool in the project's folder, with none of the user's configuration. */
export function tool(program: Program, args: string[], env?: Record<string, string>) {
  return new Promise<{ ok: boolean; stdout: string; stderr: string }>((resolve) => {
    execFile(programPath(program), args, { cwd: projectRoot, env: cleanEnvironment(env) }, (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr }),
    );
  });
}

/** Warnings count as errors. */
export const clean = { ok: true, stderr: '' };
