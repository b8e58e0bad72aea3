import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { programPath } from '../../scripts/packages/programs';

/** Has `node` and `npm` of the version that the images run. */
export const node24Folder = () => dirname(realpathSync(programPath('node24')));

/** For an npm with a fresh HOME: the registry and cache of the person who runs the tests. With no network, only the cache. */
export const npmSettings = {
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
  npm_config_offline: String(process.env.ECONOMIZER_TEST_NETWORK === 'loopback'),
  ...(process.env.NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }),
};
