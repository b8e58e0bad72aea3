import { spawnSync } from 'node:child_process';
import { cliPath } from '../../harness/cli';
import { scratchFolder } from '../../harness/scratch';
import type { World } from './world';

/** A user namespace can mount a small disk of its own without any privilege. */
export const itOnOwnDisk = spawnSync('unshare', ['-Urm', 'true']).status === 0 ? it : it.skip;

/** `run`, with each of these folders, given as words for the shell, on a disk that has no byte free. */
export function runOnFullDisk(world: World, folders: string, args: string[], env = {}) {
  const fill = 'mkdir -p "$at"; mount -t tmpfs -o size=4k,mode=700 full "$at"; head -c 4096 /dev/zero > "$at/all"';
  const script = `set -e; for at in ${folders}; do ${fill}; done; exec "$@"`;
  const command = [process.execPath, cliPath, 'run', '--', world.driver.program, ...args];
  const launching = { env: { TMPDIR: scratchFolder(), ...env } };
  return world.start('unshare', ['-Urm', 'sh', '-c', script, 'sh', ...command], launching);
}
