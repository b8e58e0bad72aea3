import { dirname, join } from 'node:path';
import { parseJson } from '@economizer/format/json';
import { fields, name, time } from '@economizer/traces/fields';
import { changedAt, namesIn, readText } from '../../files';
import type { Env } from '../../options';
import { configFolder } from './settings';

const pathsIn = (folder: string): string[] => namesIn(folder).map((each) => join(folder, each));

/** Those of a folder's conversations, oldest first. */
function transcriptsIn(env: Env, cwd: string): string[] {
  return pathsIn(join(configFolder(env), 'tmp'))
    .filter((project) => readText(join(project, '.project_root'))?.trim() === cwd)
    .flatMap((project) => pathsIn(join(project, 'chats')))
    .filter((file) => file.endsWith('.jsonl'))
    .sort();
}

/** For a conversation whose hooks never run. A file's name ends in the first 8 characters of the id. */
export function transcriptOf(env: Env, cwd: string, conversation: string): string | undefined {
  return transcriptsIn(env, cwd).find((file) => file.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
}

/** Whether the model has yet to reply. A transcript that cannot be read may hold anything. */
export function isUnanswered(file = ''): boolean {
  const transcript = readText(file);
  return transcript !== undefined && !/"type":\s*"gemini"/.test(transcript);
}

/** The conversations that have begun in a folder since the given time. */
export function conversationsSince(env: Env, cwd: string, since: number): string[] {
  return transcriptsIn(env, cwd)
    .filter((file) => changedAt(file) >= since)
    .map((file) => fields(parseJson(readText(file)?.split('\n', 1)[0] ?? '')))
    .flatMap(({ sessionId, startTime }) => ((time(startTime) ?? 0) >= since ? (name(sessionId) ?? []) : []));
}

export const subagentFiles = (main: string, conversation: string): string[] =>
  pathsIn(join(dirname(main), conversation)).filter((file) => file.endsWith('.jsonl'));
