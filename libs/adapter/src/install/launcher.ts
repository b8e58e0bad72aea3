import { delimiter, join } from 'node:path';
import type { Agent } from '../agents/agent';
import { homeFolder } from '../connection';
import { shellWord } from '@economizer/format/shell';
import { execOwn, safePath } from '../host/hook-command';
import type { Env } from '../options';
import type { Change } from './changes';

/** Tells `run` that a launcher called it, so that only repositories that the organisation captures are traced. */
export const launcherVariable = 'ECONOMIZER_LAUNCHER';

export const launcherFolder = (env: Env): string => join(homeFolder(env), 'bin');

/**
 * A script that starts a program through `run`, with these shell words as its options. It takes its own folder off the PATH
 * however that spells it, and starts the program alone once Node or Economizer is gone.
 */
export function launcherScript(program: string, options = '', setting = ''): string {
  const run = `run ${options} -- ${shellWord(program)} "$@"`;
  return `#!/bin/sh
# Written by Economizer.
PATH=$(set -f; IFS=:; for folder in $PATH; do [ "$folder/\${0##*/}" -ef "$0" ] || printf %s: "$folder"; done)
PATH=\${PATH%:}
${setting}
${execOwn('economizer', run)}
found=$(PATH=${safePath}; economizer --version </dev/null >/dev/null 2>&1 && command -v economizer) &&
  exec "$found" ${run}
exec ${shellWord(program)} "$@"
`;
}

/** It has the agent's own name, and its folder goes first on the person's PATH. */
export function launcherFor({ program }: Agent, env: Env): Change {
  const content = launcherScript(program, '', `export ${launcherVariable}=1`);
  return { file: join(launcherFolder(env), program), content, executable: true };
}

/** The environment in which the agent's name means the agent itself. */
export function withoutLaunchers(env: Env): Env {
  const { [launcherVariable]: _, ...rest } = env;
  const own = launcherFolder(env);
  const folders = env.PATH?.split(delimiter).filter((folder) => join(folder, '.').replace(/\/$/, '') !== own);
  return folders ? { ...rest, PATH: folders.join(delimiter) } : rest;
}
