import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { TaskHeader } from '@economizer/contracts/trace';
import { maxRecordBytes, TranscriptFile } from '../readers/file';
import { formats } from '../readers/formats';
import { instanceOf } from '../readers/instance';
import { openCodeDatabase, sessionsIn } from '../readers/opencode-database';
import type { RecordedTask, Recording } from '../readers/recording';
import { Transcript } from '../readers/transcript';
import { looksSubscribed } from './claude-login';
import { whyUnreadable } from './files';
import { type Place, placeOf } from './places';

export interface SourceTask extends RecordedTask {
  header: TaskHeader;
}

/** A transcript that has been read. It is plain data, which one thread can hand to another. */
export interface Source extends Pick<Recording, 'agent' | 'thread'>, Place {
  file: string;
  /** Those with at least one event. */
  tasks: SourceTask[];
  /** It is what another transcript quotes of a subagent. */
  isQuoted?: boolean;
  damaged: number;
  createdAt: number;
  /** Of a benchmark's task. */
  number?: number;
}

/** A file's transcripts, or why it has none. A database has several, and so has one that quotes its subagents. */
export type Contents = Source[] | string;

/** Gemini CLI names the project beside its `chats` folder, and not in the transcripts. */
function folderBeside(file: string): string | undefined {
  const chats = file.lastIndexOf(join('/', 'chats', '/'));
  const note = join(file.slice(0, chats), '.project_root');
  return chats >= 0 && existsSync(note) ? readFileSync(note, 'utf8').trim() : undefined;
}

function whyUnknown(size: number, damaged: number): string {
  if (size === 0) return 'is empty';
  if (damaged === 0) return 'is JSON, but no transcript of a known agent';
  return size > maxRecordBytes
    ? `is no transcript in JSON lines, and a single JSON document may have ${maxRecordBytes / 2 ** 20} MB at most`
    : 'is no transcript: it is not JSON, or it was cut short';
}

function sourceOf(file: string, recording: Recording, damaged: number, createdAt: number): Source {
  const { agent, thread } = recording;
  // Gemini CLI keeps a conversation's subagents in a folder named for it.
  if (thread?.parent === '') thread.parent = basename(dirname(file));
  const instance = instanceOf(basename(file)) ?? instanceOf(recording.instance) ?? instanceOf(basename(dirname(file)));
  const place = instance ? { repo: instance.repo } : placeOf(recording);
  if (!recording.billing && looksSubscribed(file, recording)) recording.billing = 'subscription';
  const tasks = recording.tasks
    .filter(({ events }) => events.length > 0)
    .map((task) => Object.assign(task, { header: recording.headerOf(task) }));
  return { file, agent, thread, tasks, damaged, createdAt, ...place, number: instance?.number };
}

export function readSources(file: string): Contents {
  try {
    const { size, birthtimeMs } = statSync(file);
    if (openCodeDatabase.test(basename(file))) {
      return sessionsIn(file).flatMap(({ recording, damaged }) =>
        recording ? sourceOf(file, recording, damaged, birthtimeMs) : [],
      );
    }
    const transcript = new Transcript(formats, folderBeside(file));
    new TranscriptFile(file, transcript).readAll();
    const { recording, damaged } = transcript;
    if (!recording) return whyUnknown(size, damaged);
    const quoted = [...recording.quoted.values()].map((each) => ({
      ...sourceOf(file, each, 0, birthtimeMs),
      isQuoted: true,
    }));
    return [sourceOf(file, recording, damaged, birthtimeMs), ...quoted];
  } catch (error) {
    return whyUnreadable(error);
  }
}
