import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { projectRoot } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

/** The files of economizer-adapter, in a folder from which none of the checkout's packages can be found. */
export function buildAdapter(): string {
  const folder = scratchFolder();
  execFileSync(process.execPath, ['--import=tsx', 'scripts/build-adapter.ts', folder], { cwd: projectRoot });
  return folder;
}

/** For an npm with a fresh HOME: the registry and cache of the person who runs the tests. With no network, only the cache. */
export const npmSettings = {
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
  npm_config_offline: String(process.env.ECONOMIZER_TEST_NETWORK === 'loopback'),
  ...(process.env.NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }),
};
