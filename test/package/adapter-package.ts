import { execFileSync } from 'node:child_process';
import { projectRoot } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

/** The files of economizer-adapter, in a folder from which none of the checkout's packages can be found. */
export function buildAdapter(): string {
  const folder = scratchFolder();
  execFileSync(process.execPath, ['--import=tsx', 'scripts/build-adapter.ts', folder], { cwd: projectRoot });
  return folder;
}
