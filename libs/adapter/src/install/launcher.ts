import { delimiter, join } from 'node:path';
import type { Agent } from '../agents/agent';
import { homeFolder } from '../connection';
import { shellWord } from '@economizer/format/shell';
import type { Env } from '../options';
import type { Change } from './changes';

/** Tells `run` that a launcher called it, so that only repositories that the organisation captures are traced. */
export const launcherVariable = 'ECONOMIZER_LAUNCHER';

export const launcherFolder = (env: Env): string => join(homeFolder(env), 'bin');

/**
 * A script with the agent's own name that starts it through `run`. Its folder goes first on the person's PATH. It takes
 * itself off the PATH however that spells it, and starts the agent alone once Node or Economizer is gone.
 */
export function launcherFor({ name, program }: Agent, env: Env): Change {
  const [node, cli] = [shellWord(process.execPath), shellWord(require.resolve('#dist/economizer.js'))];
  const content = `#!/bin/sh
# Written by \`economizer install ${name} --launcher\`.
PATH=$(set -f; IFS=:; for folder in $PATH; do [ "$folder/${program}" -ef "$0" ] || printf %s: "$folder"; done)
PATH=\${PATH%:}
[ -x ${node} ] && [ -f ${cli} ] || exec ${program} "$@"
${launcherVariable}=1 exec ${node} ${cli} run -- ${program} "$@"
`;
  return { file: join(launcherFolder(env), program), content, executable: true };
}

/** The environment in which the agent's name means the agent itself. */
export function withoutLaunchers(env: Env): Env {
  const { [launcherVariable]: _, ...rest } = env;
  const own = launcherFolder(env);
  const folders = env.PATH?.split(delimiter).filter((folder) => join(folder, '.').replace(/\/$/, '') !== own);
  return folders ? { ...rest, PATH: folders.join(delimiter) } : rest;
}
