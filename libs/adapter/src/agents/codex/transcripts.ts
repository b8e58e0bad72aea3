import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { dayMs } from '@economizer/format/day';
import { parseJson } from '@economizer/format/json';
import { type Fields, fields, name, text, time } from '@economizer/traces/fields';
import { attempt, namesIn } from '../../files';
import type { Env } from '../../options';
import { codexHome } from './settings';

/** What the start of a transcript says of its thread. */
export interface Thread {
  file: string;
  id: string;
  /** Of the whole conversation: for a subagent, the thread at the top. */
  conversation: string;
  cwd?: string;
  createdAt: number;
  /** What a person writes their messages in. */
  client: 'none' | 'terminal' | 'other';
  /** A server began it, as against a terminal interface that runs by itself. */
  isServed: boolean;
  /** No model has answered in it, or in a thread that it was forked from. */
  isNew: boolean;
}

/** Holds all that precedes the first answer: the base prompt twice, the tools, and the project's instructions. */
const headBytes = 2 ** 20;
export const transcriptName = /(^|\/)rollout-[^/]*\.jsonl$/;

function headOf(file: string): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const head = Buffer.allocUnsafe(headBytes);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined until Codex has written the first line. */
export function threadIn(file: string): Thread | undefined {
  const head = attempt(() => headOf(file));
  const meta: Fields = fields(fields(parseJson(head?.toString('utf8', 0, head.indexOf('\n')) ?? '')).payload);
  const id = name(meta.id);
  if (!head || id === undefined) return undefined;
  return {
    file,
    id,
    conversation: name(meta.session_id) ?? id,
    cwd: text(meta.cwd),
    createdAt: time(meta.timestamp) ?? 0,
    client: meta.source === 'exec' ? 'none' : meta.originator === 'codex-tui' ? 'terminal' : 'other',
    isServed: meta.source === 'vscode',
    isNew: !meta.forked_from_id && !head.includes('"type":"token_count"'),
  };
}

/** Those begun today or yesterday. Codex files them by the local date. */
export function recentTranscripts(env: Env): string[] {
  return [new Date(Date.now() - dayMs), new Date()].flatMap((day) => {
    const date = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => String(part).padStart(2, '0'));
    const folder = join(codexHome(env), 'sessions', ...date);
    return namesIn(folder).flatMap((each) => (transcriptName.test(each) ? join(folder, each) : []));
  });
}

/** Lists the transcripts of a conversation's subagents. It reads each candidate once, and none that is older. */
export function subagentFinder(env: Env, conversation: string): () => string[] {
  const isSubagent = new Map<string, boolean>();
  return () =>
    recentTranscripts(env).filter((file) => {
      // A name ends in the thread's id, and ids sort by time.
      const isLater = file.slice(-`${conversation}.jsonl`.length, -'.jsonl'.length) > conversation;
      const thread = isLater && !isSubagent.has(file) && threadIn(file);
      if (thread) isSubagent.set(file, thread.conversation === conversation);
      return isSubagent.get(file);
    });
}
