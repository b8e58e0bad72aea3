import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';

/** Programs whose presence decides which commands work. Versions are left out: finding them would start processes. */
const toolchain = 'rg python python3 pytest uv node pnpm yarn go cargo java dotnet ruby make docker'.split(' ');

function fingerprint(system: string, facts: unknown[]): string {
  return `${system}-${hashOf(...facts).slice(0, 10)}`;
}

/** `swebench/task-123:v2` and `swebench/task-456@sha256:…` are one kind of image. */
function imageFamily(image: string | undefined): string | undefined {
  return image?.replace(/@.*|:[^/]*$/, '').replace(/\d+/g, '');
}

/** This machine's kind: equal for runners made from one image, whatever their names, users and folders. */
export function liveEnvironment(env: NodeJS.ProcessEnv = process.env): string {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const folders = [...new Set((env.PATH ?? '').split(delimiter))].filter((folder) => existsSync(folder));
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return fingerprint(process.platform, [
    process.arch,
    release.match(/^(?:VERSION_)?ID=.*/gm),
    env.ImageOS ?? imageFamily(env.CI_JOB_IMAGE),
    toolchain.filter((program) => folders.some((folder) => existsSync(join(folder, program + suffix)))),
  ]);
}

/** What a transcript says about the machine that it was made on. */
export interface MachineHints {
  folder?: string;
  shell?: string;
  timezone?: string;
  image?: string;
}

/** The nearest thing to a fingerprint that a transcript allows; undefined where it tells nothing. */
export function recordedEnvironment({ folder, shell, timezone, image }: MachineHints): string | undefined {
  if ((folder ?? shell ?? timezone ?? image) === undefined) return undefined;
  let system = 'linux';
  if (/^\/(?:Users|private|Volumes)\//.test(folder ?? '')) system = 'darwin';
  else if (/^[A-Za-z]:/.test(folder ?? '')) system = 'win32';
  return fingerprint(system, [shell, timezone, imageFamily(image)]);
}
