import { join } from 'node:path';
import { changedAt, folderIn, namesIn } from '../../files';
import type { Env } from '../../options';

export const copilotHome = (env: Env): string => folderIn(env, 'COPILOT_HOME', '.copilot');

const sessionFolder = (env: Env, conversation: string): string => join(copilotHome(env), 'session-state', conversation);

export const transcriptOf = (env: Env, conversation: string): string =>
  join(sessionFolder(env, conversation), 'events.jsonl');

/** The conversation whose lock this file is, if it is one. */
export const lockedBy = (file: string): string | undefined =>
  /\/session-state\/([^/]+)\/inuse\.\d+\.\w+$/.exec(file)?.[1];

/** The process that has taken a conversation's lock since the given time. One that crashed leaves its lock behind. */
export function holderOf(env: Env, conversation: string, since = 0): number | undefined {
  const folder = sessionFolder(env, conversation);
  const locks = namesIn(folder).flatMap((name) => {
    const pid = /^inuse\.(\d+)\.lock$/.exec(name)?.[1];
    return pid === undefined ? [] : { pid: Number(pid), at: changedAt(join(folder, name)) };
  });
  return locks.filter(({ at }) => at >= since).sort((a, b) => b.at - a.at)[0]?.pid;
}
