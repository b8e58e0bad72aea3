import { delimiter, join } from 'node:path';
import type { Agent } from '../agents/agent';
import { homeFolder } from '../connection';
import { shellWord } from '../host/hook-command';
import type { Env } from '../options';
import type { Change } from './changes';

/** Tells `run` that a launcher called it, so that only repositories that the organisation captures are traced. */
export const launcherVariable = 'ECONOMIZER_LAUNCHER';

export const launcherFolder = (env: Env): string => join(homeFolder(env), 'bin');

/** A script with the agent's own name that starts it through `run`. Its folder goes first on the person's PATH. */
export function launcherFor(agent: Agent, env: Env): Change {
  const run = [process.execPath, require.resolve('#dist/economizer.js'), 'run', '--', agent.program].map(shellWord);
  const content = `#!/bin/sh\n# Written by \`economizer install ${agent.name} --launcher\`.\n${launcherVariable}=1 exec ${run.join(' ')} "$@"\n`;
  return { file: join(launcherFolder(env), agent.program), content, executable: true };
}

/** The environment in which the agent's name means the agent itself. */
export function withoutLaunchers(env: Env): Env {
  const { [launcherVariable]: _, ...rest } = env;
  const own = launcherFolder(env);
  const folders = env.PATH?.split(delimiter).filter((folder) => join(folder, '.').replace(/\/$/, '') !== own);
  return folders ? { ...rest, PATH: folders.join(delimiter) } : rest;
}
