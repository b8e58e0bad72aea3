import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../harness/scratch';
import type { World } from './world';

/** Runs a command with a folder laid over `/etc`, in a mount namespace of its own. The machine's `/etc` is untouched. */
function overEtc(folder: string): string[] {
  const script = 'mount -t overlay etc -o "lowerdir=$0:/etc" /etc && exec "$@"';
  return ['unshare', '-Urm', 'sh', '-c', script, folder];
}

const [program, ...args] = overEtc(scratchFolder());
const canManage = spawnSync(program, [...args, 'true']).status === 0;
if (!canManage && process.env.CI) throw new Error('Tests of managed settings need user and mount namespaces.');

export const describeManaged = canManage ? describe : describe.skip;

/**
 * Makes the world a managed machine: all that it starts from now on, in a terminal too, finds these files below `/etc`.
 * An object is written as JSON. Returns the folder that holds them. Call it inside `describeManaged`.
 */
export function manage(world: World, files: Record<string, object | string> = {}): string {
  const etc = join(world.top, 'etc');
  mkdirSync(etc, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(etc, name)), { recursive: true });
    writeFileSync(join(etc, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  world.machine.prefix = overEtc(etc);
  return etc;
}

/** As an administrator does, for an agent that reads `/etc/FOLDER`. */
export async function rollOut(world: World, folder: string): Promise<void> {
  const managed = join(manage(world), folder);
  expect(await world.economizer('install', world.driver.agent, '--managed', managed)).toMatchObject({ code: 0 });
}
