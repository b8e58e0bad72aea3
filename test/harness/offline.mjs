// Runs a command in a network namespace that has only loopback, where the OS allows one, so that no agent CLI under
// test can reach anything but the test's own servers:  node test/harness/offline.mjs jest -i test/agents
import { spawnSync } from 'node:child_process';

const isolated = [
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  'sh',
];
const allowed = spawnSync('unshare', [...isolated, 'true']).status === 0;
if (!allowed) console.warn('No network namespace is available here, so the agent CLIs run with the network in reach.');

const [program, ...args] = [...(allowed ? ['unshare', ...isolated] : []), ...process.argv.slice(2)];
const env = { ...process.env, ECONOMIZER_TEST_NETWORK: allowed ? 'loopback' : 'open' };
process.exitCode = spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1;
