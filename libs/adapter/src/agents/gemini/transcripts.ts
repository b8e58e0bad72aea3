import { dirname, join } from 'node:path';
import { namesIn, readText } from '../../files';
import type { Env } from '../../options';
import { configFolder } from './settings';

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

/** For a conversation whose hooks never speak. A file's name ends in the first 8 characters of the id. */
export function transcriptOf(env: Env, cwd: string, conversation: string): string | undefined {
  return pathsIn(join(configFolder(env), 'tmp'))
    .filter((project) => readText(join(project, '.project_root'))?.trim() === cwd)
    .flatMap((project) => pathsIn(join(project, 'chats')))
    .sort()
    .find((file) => file.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
}

export const subagentFiles = (main: string, conversation: string): string[] =>
  pathsIn(join(dirname(main), conversation)).filter((file) => file.endsWith('.jsonl'));
